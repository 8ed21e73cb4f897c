import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from samejob.cli.commands.serve import POSTINGS, logbook_option
from samejob.cli.options import SCORING, SERVERS, with_settings
from samejob.errors import SamejobError
from samejob.settings import Settings

if TYPE_CHECKING:
    from samejob.review.calibration import Calibration

_KEPT = (*SCORING, "map", "date_order")


@click.command("calibrate")
@click.argument("files", nargs=-1, type=POSTINGS)
@logbook_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The settings to write; the model goes beside them.  [default: calibrated-N.toml]",
)
@with_settings(*_KEPT, *SERVERS)
def command(
    files: tuple[Path, ...], logbook: Path | None, output: Path | None, settings: Settings
) -> None:
    """Refit the model's weights and threshold to reviewers' decisions.

    Those on FILES, or else those on the live window. Changes nothing: it writes settings to try.
    """
    from samejob.matching.model import Weights
    from samejob.review.calibration import calibrate
    from samejob.review.opening import live_scoring, read_decisions

    settings = settings if files or logbook else live_scoring(settings)
    if settings.scorer != "default":
        raise SamejobError("only the default scorer has weights to refit")
    weights = Weights.read(settings.model)
    weights.threshold = settings.threshold or weights.threshold
    result = calibrate(weights, read_decisions(files, logbook, settings))

    output = output or next(
        path for n in range(1, 10**6) if not (path := Path(f"calibrated-{n}.toml")).exists()
    )
    model = output.with_name(f"{output.stem}.model.json").resolve()
    for path in filter(Path.exists, (model, output)):  # A stored window may depend on them.
        raise SamejobError(f"{path} exists; choose another name with -o")
    result.weights.write(model)
    output.write_text(_toml(settings, model, result.weights.threshold), "utf-8")

    _report(result, weights.threshold)
    trial = ["serve", *map(str, files)] if files else ["replay", "calibrated"]
    click.echo(f"\nWrote {output} and {model.name}. Try them:")
    click.echo(f"  samejob {shlex.join([*trial, '--config', str(output)])}")


def _toml(settings: Settings, model: Path, threshold: float) -> str:
    """No server's settings, so no secret is copied. These values are alike in JSON."""
    values = {name: getattr(settings, name) for name in _KEPT}
    values |= {"model": str(model), "threshold": threshold}
    return "".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in values.items()
        if value not in (None, ())
    )


def _report(result: "Calibration", threshold: float) -> None:
    click.echo(f"{result.decisions:,} decisions, each judged by a fit that had not seen it:\n")
    click.echo("        threshold  mistakes  precision  recall     F1  log loss")
    for name, limit, quality in (
        ("before", threshold, result.before),
        ("after", result.weights.threshold, result.after),
    ):
        found = quality.measures
        click.echo(
            f"{name:6}{limit:11.2f}{quality.mistakes:10,}{found.precision or 0:11.3f}"
            f"{found.recall or 0:8.3f}{found.f1 or 0:7.3f}{quality.log_loss:10.3f}"
        )
    if result.after.mistakes >= result.before.mistakes:
        click.echo("\nThe refit makes no fewer mistakes. Keep the present settings for now.")
