"""Flags that are settings."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_type_hints

import click

from samejob.settings import LISTS, Settings, load_settings

SCORING = ("window_days", "markets", "scorer", "model", "threshold", "vocabulary")
SERVERS = ("brokers", "redis_url", "prefix")

Command = Callable[..., Any]
_HINTS = get_type_hints(Settings, include_extras=True)


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command `--config` and a flag for each name, and pass it `settings` instead."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(config: Path | None, **arguments: Any) -> Any:
            flags = {name: arguments.pop(name) for name in names}
            return command(settings=load_settings(config, **flags), **arguments)

        flagged: Command = run
        for name in reversed(names):
            flagged = _flag(name)(flagged)
        return click.option(
            "--config",
            type=click.Path(dir_okay=False, path_type=Path),
            envvar="SAMEJOB_CONFIG",
            help="A TOML file of settings.",
        )(flagged)

    return decorate


def _flag(name: str) -> Callable[[Command], Command]:
    description = _HINTS[name].__metadata__[0].description
    default = getattr(Settings(), name)
    if default and name not in LISTS:
        description += f"  [default: {default}]"
    return click.option(f"--{name.replace('_', '-')}", multiple=name in LISTS, help=description)
