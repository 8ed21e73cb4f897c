"""The entry point: finds the commands and prints their errors."""

import atexit
import gc
import importlib
import pkgutil
from typing import Any

import click

from samejob.cli import commands
from samejob.errors import SamejobError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # `samejob ... | head`: click exits quietly
        except (SamejobError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="samejob")
def main() -> None:
    """Find the job postings that advertise the same job."""
    # Importing Numba makes 200,000 objects that live for ever. By default the collector would
    # go through them again and again, and once more at exit: a third of a small scan's time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
