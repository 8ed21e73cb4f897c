import sys
from itertools import chain, islice

import click

from samejob.cli.options import SERVERS, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings


@click.command("tail")
@click.option("--from-start", is_flag=True, help="Begin with the oldest message, not the next.")
@click.option("--rejected", is_flag=True, help="Watch postings.rejected.")
@click.option("--replay", metavar="NAME", help="Watch the output of a replay.")
@click.option("-n", "--count", type=click.IntRange(0), help="Stop after so many messages.")
@click.option("--idle", type=click.FloatRange(0.1), help="Stop after so many quiet seconds.")
@click.option("--json/--text", "as_json", default=None, help="[default: text on a terminal]")
@with_settings(*SERVERS, "partitions")
def command(
    from_start: bool,
    rejected: bool,
    replay: str | None,
    count: int | None,
    idle: float | None,
    as_json: bool | None,
    settings: Settings,
) -> None:
    """Print the messages on postings.dedup as they come."""
    from samejob.cli.lines import describe
    from samejob.service.feed import watch
    from samejob.service.topics import Topics

    topics = Topics(settings)
    topic = topics.replay(replay) if replay else topics.rejected if rejected else topics.dedup
    if replay:
        topics.require(topic)
    topics.create(topic)
    as_json = not sys.stdout.isatty() if as_json is None else as_json
    records = chain.from_iterable(watch(topics, topic, from_start=from_start, idle=idle))
    printed = 0
    for record in islice(records, count):
        value = record.value or b""
        click.echo(value if as_json else describe(value))
        printed += 1
    if count and printed < count:
        raise SamejobError(f"only {printed:,} of {count:,} messages came")
