"""Invented postings, and a model that is unsure of just the pairs that a test wants it to be."""

import json
import math

from samejob.matching.model import Unit, Weights

ABOUT = (
    "Nordlicht Energy runs wind and solar parks across northern Europe and sells their power to "
    "two million homes. We offer thirty days of leave, a transport pass and a learning budget."
)
PIPELINES = (
    "You will design streaming pipelines with Kafka and Spark, model meter data in Snowflake and "
    "schedule it all with Airflow. You write tested Python and SQL and forecast tomorrow's output "
    "for the trading desk."
)
TURBINES = (
    "Climb our turbines at sea, inspect gearboxes and blades, and repair hydraulics. You hold "
    "a welding certificate and keep the maintenance records in SAP."
)


def ad(source, id, **changes):
    posting = {
        "source": source,
        "id": id,
        "title": "Data Engineer",
        "company": "Nordlicht Energy",
        "location": "Hamburg, Germany",
        "description": f"{ABOUT}\n{PIPELINES}",
        "seen_at": "2026-03-02T08:00:00Z",
    }
    return posting | changes


def reworded(source, id, days_later, **changes):
    """Scored, since its text is new. How sure `write_model` is depends on `days_later`."""
    text = f"{ABOUT}\n{PIPELINES} Quote {source} {id} and show us your Terraform."
    seen_at = f"2026-03-{2 + days_later:02}T08:00:00Z"
    return ad(source, id, **{"description": text, "seen_at": seen_at} | changes)


def technician(source="careers", id="t1", **changes):
    role = {"title": "Turbine Technician", "description": f"{ABOUT}\n{TURBINES}"}
    return ad(source, id, **role | {"seen_at": "2026-03-01T08:00:00Z"} | changes)


def ref(posting):
    return {"source": posting["source"], "id": posting["id"]}


def write_lines(path, postings):
    path.write_text("".join(f"{json.dumps(posting)}\n" for posting in postings))
    return path


def write_model(path):
    """Of one title: 73% one job up to 5 days apart; 60% two jobs up to 15 days, then 55%."""

    def step(score, at, height):
        edge, steepness = math.log1p(at), 1000
        return [
            Unit(height, -steepness * edge, {score: steepness}),
            Unit(-height, -steepness * edge - 1, {score: steepness}),
        ]

    by_days = step("days_apart", 5.5, -1.4) + step("days_apart", 15.5, 0.2)
    Weights(bias=-8.0, units=step("title_verbatim", 0.99, 9.0) + by_days).write(path)
    return path
