import time
from typing import Any

import click

from samejob.cli.options import SCORING, SERVERS, with_settings
from samejob.cli.servers import Time, replay_name
from samejob.settings import Settings


@click.command("replay")
@click.argument("name", callback=replay_name)
@click.option("--topic", help="A topic of raw postings.  [default: postings.ordered]")
@click.option("--since", type=Time(), help="Begin with the first posting seen from this time on.")
@click.option("--until", type=Time(), help="End with the last posting seen before this time.")
@click.option("--from-offset", type=click.IntRange(0), help="Begin at this offset.")
@click.option("--to-offset", type=click.IntRange(0), help="End before this offset.")
@click.option("--accept-loss", is_flag=True, help="Warm up although part of the history is gone.")
@click.option("--delete", is_flag=True, help="Delete this replay's window and topic instead.")
@with_settings(*SERVERS, *SCORING, "map", "date_order")
def command(name: str, accept_loss: bool, delete: bool, settings: Settings, **chosen: Any) -> None:
    """Score a topic again, with these settings, into postings.replay.NAME.

    The live window and topics stay as they are. What lies before the range warms the window up.
    After an interruption, the same command goes on to the end that it saw the first time.
    """
    from samejob.service import heap
    from samejob.service.planning import Selection, delete_replay, open_replay
    from samejob.service.store import connect
    from samejob.service.topics import Topics

    heap.keep_for_reuse()
    topics, client = Topics(settings), connect(settings)
    if delete:
        return delete_replay(name, topics, client)
    replays, resumed = open_replay(name, Selection(**chosen), topics, client)
    if resumed:
        click.echo(f"Resuming {name}, with the range that it began with.", err=True)
    for replay in replays:
        market, told = replay.store.market, 0.0
        for done in replay.run(accept_loss):
            if time.monotonic() - told > 2:
                total, told = replay.plan.length, time.monotonic()
                click.echo(f"{market}: {done:,} of {total:,} ({done / total:.0%})", err=True)
        plan = replay.plan
        scored = sum(plan.end.values()) - sum(plan.start.values())
        summary = f"scored {scored:,} records after {plan.length - scored:,} of warm-up"
        skipped = f"; skipped {replay.rejected:,} bad postings" if replay.rejected else ""
        click.echo(f"{market}: {summary}{skipped}", err=True)
        replay.release()
    click.echo(f"The verdicts are on {topics.replay(name)}. Next: samejob diff {name}", err=True)
    return None
