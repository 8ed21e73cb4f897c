import random
from collections import defaultdict

from samejob import Detector, Forget, Ref
from samejob.matching.watermark import BLOCK
from tests.ads import ad, copy, day

SKILLS = Detector().extractor.vocabulary.names


def stranger(number, on):
    skills = random.Random(number).sample(SKILLS, 8)
    return ad(f"s{number}", on=on, title=skills[0], company="", description=", ".join(skills))


def test_memory_and_stored_rows_stay_flat_over_many_windows():
    detector, tables, sizes = Detector(window_days=5), defaultdict(set), []
    market = detector.market()
    market.load({})
    for number in range(6000):
        detector.add(stranger(number, on=number / 100))
        if number % 1500 == 1499:
            for table, rows in market.changes().items():
                tables[table] = {key for key in tables[table] | rows.keys() if rows.get(key, 1)}
            sizes.append((len(tables["postings"]), len(tables["vectors"])))
    assert max(postings for postings, _ in sizes) <= 500 + 2 * BLOCK
    assert max(vectors for _, vectors in sizes) <= 3 * (500 + BLOCK)
    assert len(market.window.times) < 1500
    assert market.window.shelf.places.max() * 32 < 1500 * len(market.window.shelf.packed(1))


def test_wrong_dates_do_not_evict_the_window():
    detector = Detector()
    detector.add(ad())
    for number in range(2 * BLOCK):
        detector.add(stranger(number, on=5000 if number % 3 == 0 else 1))
    assert detector.add(copy()).verdict == "duplicate"


def test_late_postings_still_find_each_other():
    detector = Detector()
    for number in range(BLOCK):
        detector.add(stranger(number, on=400))
    detector.add(ad())
    for number in range(BLOCK, 2 * BLOCK):
        detector.add(stranger(number, on=401))
    assert detector.add(copy()).verdict == "duplicate"


def test_skill_vectors_find_what_shares_no_key():
    detector = Detector()
    first = detector.add(ad())
    for number in range(300):
        detector.add(stranger(number, on=1))
    reworded = {
        "title": "Forecasting Analyst",
        "description": "pandas, SCADA, MLflow, Grafana, scikit-learn, TimescaleDB, time series",
        "seen_at": day(2),
    }
    assert detector.check(reworded).evidence.closest.job_id == first.job_id


def test_a_vector_that_comes_back_overwrites_no_stored_one():
    detector = Detector()
    market = detector.market()
    market.load({})
    detector.scan([ad(), stranger(1, on=1)])
    stored = market.changes()["vectors"]
    detector.decide(Forget(posting=Ref("board", "1")))
    detector.add(ad())
    added = market.changes()["vectors"]
    assert (len(stored), len(added), len(stored | added)) == (2, 1, 3)
