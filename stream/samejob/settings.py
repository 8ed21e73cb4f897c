"""Settings: a flag beats a `SAMEJOB_*` variable, which beats the TOML file."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from samejob.errors import SamejobError
from samejob.intake.posting import DEFAULT_MARKET


class Settings(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every setting. A field's description is also the help of its flag."""

    window_days: Annotated[
        float, Meta(gt=0, le=36_500, description="Days that a posting is remembered.")
    ] = 60
    markets: Annotated[
        tuple[str, ...], Meta(min_length=1, description="The markets that postings may name.")
    ] = (DEFAULT_MARKET,)
    scorer: Annotated[
        Literal["default", "paper", "paper-production"],
        Meta(description="Our model, or Engelbach et al. at 0.35 or at their production rule."),
    ] = "default"
    model: Annotated[str | None, Meta(description="A model file, in place of the built-in.")] = None
    threshold: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None,
        Meta(description="The score from which a pair is one job, in place of the scorer's own."),
    ] = None
    vocabulary: Annotated[
        str | None, Meta(description="A vocabulary folder, in place of the built-in.")
    ] = None
    map: Annotated[
        tuple[str, ...], Meta(description="FIELD=COLUMN: where your input keeps a field.")
    ] = ()
    date_order: Annotated[
        Literal["dmy", "mdy"] | None,
        Meta(description="dmy or mdy: how to read 03/04/2026 where the input does not show it."),
    ] = None

    brokers: Annotated[str, Meta(description="Kafka's bootstrap servers.")] = "127.0.0.1:9092"
    redis_url: Annotated[str, Meta(description="Redis's URL.")] = "redis://127.0.0.1:6379"
    prefix: Annotated[
        str, Meta(pattern=r"^[A-Za-z0-9._-]*$", description="Put before every topic, group, key.")
    ] = ""
    partitions: Annotated[int, Meta(ge=1, description="Partitions of a topic that we create.")] = 6
    kafka_tls: Annotated[bool, Meta(description="Speak TLS to Kafka.")] = False
    kafka_ca: Annotated[
        str | None, Meta(description="A PEM file of authorities to trust; implies TLS.")
    ] = None
    kafka_certificate: Annotated[
        str | None, Meta(description="A PEM file with our certificate and its key; implies TLS.")
    ] = None
    kafka_user: Annotated[str | None, Meta(description="The SASL user; turns SASL on.")] = None
    kafka_password: Annotated[str, Meta(description="The SASL password.")] = ""
    kafka_mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], Meta(description="The SASL mechanism.")
    ] = "SCRAM-SHA-512"

    standby: Annotated[
        bool, Meta(description="Keep the windows of other workers in memory, to take over fast.")
    ] = True
    metrics_host: Annotated[str, Meta(description="Where metrics and probes listen.")] = "127.0.0.1"
    metrics_port: Annotated[
        Annotated[int, Meta(ge=0, le=65_535)] | None,
        Meta(description="Their port. Unset: 9464, or any free port if that is taken."),
    ] = None
    stall_seconds: Annotated[
        float, Meta(gt=0, description="Seconds without progress after which a worker is not live.")
    ] = 120


LISTS = frozenset(
    field.name for field in msgspec.structs.fields(Settings) if isinstance(field.default, tuple)
)


def load_settings(file: Path | None = None, **flags: Any) -> Settings:
    """Merge the three sources. In a variable, commas separate the items of a list."""
    try:
        values = tomllib.loads(file.read_text("utf-8-sig")) if file else {}
    except (OSError, ValueError) as error:
        raise SamejobError(f"cannot read the settings in {file}: {error}") from error
    for name in Settings.__struct_fields__:
        if text := os.environ.get(f"SAMEJOB_{name.upper()}"):
            values[name] = [item.strip() for item in text.split(",")] if name in LISTS else text
    values |= {name: value for name, value in flags.items() if value not in (None, ())}
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise SamejobError(f"bad setting: {error}".replace("`$.", "`")) from error
