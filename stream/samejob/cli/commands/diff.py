import sys

import click

from samejob.cli.options import SERVERS, with_settings
from samejob.cli.servers import replay_name
from samejob.settings import Settings


@click.command("diff")
@click.argument("name", callback=replay_name)
@click.option("--json/--text", "as_json", default=None, help="[default: text on a terminal]")
@with_settings(*SERVERS, "markets")
def command(name: str, as_json: bool | None, settings: Settings) -> None:
    """List the postings that a replay groups differently, with each side's reason.

    These are the postings that `samejob promote` would correct.
    """
    import msgspec

    from samejob.cli.lines import describe_change
    from samejob.service.comparison import Comparison, finished_heads
    from samejob.service.store import connect
    from samejob.service.topics import Topics

    topics = Topics(settings)
    as_json = not sys.stdout.isatty() if as_json is None else as_json
    for market, head in finished_heads(name, topics, connect(settings)).items():
        comparison = Comparison(name, market, topics)
        comparison.update(head)
        changes, _, compared = comparison.outcome()
        for change in changes:
            click.echo(msgspec.json.encode(change) if as_json else describe_change(change))
        click.echo(f"{market}: {len(changes):,} of {compared:,} postings change jobs", err=True)
