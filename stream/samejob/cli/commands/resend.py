import click

from samejob.cli.options import SERVERS, with_settings
from samejob.cli.servers import Time, report_sent
from samejob.settings import Settings


@click.command("resend")
@click.option("--since", type=Time(), help="Only what was rejected from this time on.")
@click.option("--cause", default="", help="Only rejections with this text in field or cause.")
@with_settings(*SERVERS)
def command(since: int | None, cause: str, settings: Settings) -> None:
    """Send rejected messages again, after a fix to the workers' settings.

    Each goes out whole, so a posting in it that already has a verdict is then `seen_again`.
    """
    from samejob.service.feed import resend
    from samejob.service.topics import Topics

    topics = Topics(settings)
    topics.require(topics.rejected)
    report_sent(*resend(topics, since, cause))
