import click

from samejob.cli.options import SERVERS, with_settings
from samejob.cli.servers import replay_name
from samejob.settings import Settings


@click.command("promote")
@click.argument("name", callback=replay_name)
@with_settings(*SERVERS, "markets")
def command(name: str, settings: Settings) -> None:
    """Make a replay's window the live one, and send the CRM corrections.

    Running workers take up the replay's settings by themselves. Put those settings into their
    configuration before they next start, or they will refuse to.
    """
    from samejob.service.comparison import finished_heads
    from samejob.service.promote import promote
    from samejob.service.replay import Replay
    from samejob.service.store import connect
    from samejob.service.topics import Topics

    topics, client = Topics(settings), connect(settings)
    for market, head in finished_heads(name, topics, client).items():
        corrections = promote(Replay(name, market, topics, client, head.settings(settings)))
        flags = [
            f"--{setting.replace('_', '-')} {value}"
            for setting, value in head.scoring.items()
            if value != getattr(Settings(), setting)
        ]
        click.echo(f"{market}: promoted, with {corrections:,} corrections.")
        click.echo(f"From now on start workers with: {' '.join(flags) or 'default scoring'}")
