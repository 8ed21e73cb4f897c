"""What the commands that talk to Kafka have in common."""

import re
import sys
import time
from datetime import UTC, datetime
from typing import Any

import click

SOME_NOT_SENT = 3


class Time(click.ParamType):
    """`now`, or ISO 8601 (UTC unless it says otherwise), as Kafka's milliseconds."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        if value == "now":
            return int(time.time() * 1000)
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            self.fail(f"{value!r} is not a time like 2026-03-01 or 2026-03-01T08:00Z", param, ctx)
        return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)


def replay_name(_: click.Context, __: click.Parameter, name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]{1,60}", name):
        raise click.BadParameter("it becomes part of a topic's name: use letters, digits and -")
    return name


def report_sent(sent: int, problems: list[str]) -> None:
    for problem in problems:
        click.echo(problem, err=True)
    click.echo(f"Sent: {sent:,}" + (f". Not sent: {len(problems):,}" if problems else ""), err=True)
    if problems:
        sys.exit(SOME_NOT_SENT)
