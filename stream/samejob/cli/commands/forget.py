import click

from samejob.cli.options import SERVERS, with_settings
from samejob.settings import Settings


@click.command("forget")
@click.argument("source")
@click.argument("ids", nargs=-1, required=True)
@click.option("--market", help="The posting's market.  [default: every market]")
@with_settings(*SERVERS, "markets")
def command(source: str, ids: tuple[str, ...], market: str | None, settings: Settings) -> None:
    """Erase postings from the window, and tell the CRM to erase them.

    Rebuilds and replays honour this. Kafka's topics keep their copies until their retention ends.
    """
    from samejob.intake.posting import Ref
    from samejob.matching.events import Forget
    from samejob.service.orders import Orders

    markets = [market] if market else settings.markets
    orders = [Forget(posting=Ref(source, id), market=name) for name in markets for id in ids]
    Orders(settings).forget(*orders)
    click.echo("The stored text is erased. A worker will tell the CRM.")
