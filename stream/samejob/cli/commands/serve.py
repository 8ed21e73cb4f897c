import contextlib
import signal
import sys
from pathlib import Path

import click

from samejob.cli.options import SCORING, SERVERS, with_settings
from samejob.settings import Settings

POSTINGS = click.Path(exists=True, dir_okay=False, path_type=Path)
logbook_option = click.option(
    "--decisions",
    "logbook",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where the decisions on a file are kept.  [default: FILE.decisions.jsonl]",
)


@click.command("serve")
@click.argument("files", nargs=-1, type=POSTINGS)
@logbook_option
@click.option(
    "--host",
    default="127.0.0.1",
    envvar="SAMEJOB_HOST",
    show_default=True,
    help="Where to listen. Any but loopback needs a token.",
)
@click.option(
    "--port",
    default=8750,
    type=click.IntRange(0, 65_535),
    envvar="SAMEJOB_PORT",
    show_default=True,
    help="0 takes a free one.",
)
@click.option("--token", envvar="SAMEJOB_TOKEN", help="The secret that every caller must show.")
@with_settings(*SCORING, "map", "date_order", *SERVERS)
def command(
    files: tuple[Path, ...],
    logbook: Path | None,
    host: str,
    port: int,
    token: str | None,
    settings: Settings,
) -> None:
    """Serve the review pages and the HTTP API.

    Over FILES, which needs no server, or else over the live window.
    """
    from samejob.cli.summary import progress_bar
    from samejob.review.desk import Desk
    from samejob.review.opening import open_supply
    from samejob.review.web.app import create_app
    from samejob.review.web.server import claim, serve

    socket = claim(host, port, token)  # First, so that a taken port does not cost a whole scan.
    with progress_bar() if files and sys.stderr.isatty() else contextlib.nullcontext() as progress:
        desk = Desk(open_supply(files, logbook, settings, progress))
    for rejection in desk.rejections if files else ():
        click.echo(f"{rejection.where}: {rejection.cause}", err=True)
    postings = sum(len(catalogue.listings) for catalogue in desk.catalogues.values())
    host = f"[{host}]" if ":" in host else host
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    address = f"http://{host}:{socket.getsockname()[1]}"
    ready = f"Serving {postings:,} postings of {desk.supply.name} at {address}"
    with desk.following():
        serve(create_app(desk, token), socket, lambda: click.echo(ready, err=True))
