import click

from samejob.cli.options import SCORING, SERVERS, with_settings
from samejob.settings import Settings


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@with_settings(*SERVERS, *SCORING)
def command(as_json: bool, settings: Settings) -> None:
    """Show the workers, the backlog, the windows and the replays."""
    import msgspec

    from samejob.service.status import status
    from samejob.service.store import connect
    from samejob.service.topics import Topics

    report = status(Topics(settings), connect(settings))
    if as_json:
        click.echo(msgspec.json.encode(report))
        return
    click.echo(f"Workers: {report.workers}")
    for topic, records in report.waiting.items():
        click.echo(f"Waiting on {topic}: {records:,}")
    click.echo(f"Rejections: {report.rejected:,}")
    click.echo(f"Redis: {report.redis_bytes / 1e6:,.0f} MB")
    for window in report.windows:
        progress = "finished" if window.finished else "unfinished"
        kind = f"Replay {window.replay} ({progress})" if window.replay else "Window"
        scoring = ", ".join(f"{k}={v}" for k, v in window.settings.items() if v is not None)
        click.echo(
            f"{kind} of {window.market}: {window.postings:,} postings, "
            f"offset {window.offset:,}, sequence {window.sequence:,}, {scoring}"
        )
    for note in report.notes:
        click.echo(f"Note: {note}")
