import json
from pathlib import Path

import jsonschema
import pytest

from samejob.service.schemas import documents
from tests.service.ads import ads, expected

ROOT = Path(__file__).parents[2]


def validator(topic):
    schema = json.loads((ROOT / "schemas" / f"postings.{topic}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_schemas_folder_is_current():
    stored = {file.name: file.read_text("utf-8") for file in (ROOT / "schemas").iterdir()}
    assert stored == documents(), "run `make schemas`"


def test_the_sample_and_the_messages_fit_their_schemas():
    raw, dedup = validator("raw"), validator("dedup")
    lines = (ROOT / "examples" / "postings.jsonl").read_text("utf-8").splitlines()
    sample = [json.loads(line) for line in lines]
    for posting in sample:
        raw.validate(posting)
    for message in expected(sample) + expected(ads(40)):
        dedup.validate(message)
    with pytest.raises(jsonschema.ValidationError):
        dedup.validate({"type": "verdict", "job_id": "alone"})
