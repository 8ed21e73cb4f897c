"""What "the same job" means, a case for each rule, in both orders of arrival."""

import html

import pytest

from tests.ads import ABOUT, ANALYTICS, FIRMWARE, MOBILE, NURSING, ad, copy, day, groups

TEXT = ad()["description"]
REMOTE = {"title": "Data Scientist (Remote)", "description": f"This role is fully remote. {TEXT}"}
LEVER = "https://jobs.lever.co/kestrel/6f1c2b9e-8a44-4c1d-9d55-0b7e3c21aa90"
GERMAN_PROJECT = {
    "title": "SPS-Programmierer (m/w/d)",
    "company": "Hansetal Personal GmbH",
    "location": "Osnabrück",
    "description": "Hansetal vermittelt Ingenieure in ganz Norddeutschland. Für eine Molkerei "
    "modernisieren Sie die Abfüllanlagen: Migration von Simatic S7-300 auf S7-1500 im TIA Portal, "
    "Visualisierung mit WinCC, Anbindung der Sinamics Frequenzumrichter über Profinet und "
    "Inbetriebnahme der CIP-Reinigung. Erfahrung mit EPLAN und HACCP ist erwünscht. Start im Mai.",
}
GERMAN_REWORDING = {
    "title": "Automatisierungstechniker Siemens TIA",
    "company": "Werkpunkt Recruiting AG",
    "location": "Raum Osnabrück",
    "description": "Unser Kunde, eine Molkerei, löst an den Abfüllanlagen die S7-300 durch S7-1500 "
    "ab. Sie programmieren im TIA Portal, bauen WinCC-Bilder, binden Sinamics Frequenzumrichter "
    "per Profinet an und übernehmen die Inbetriebnahme samt CIP-Reinigung. EPLAN und HACCP sind "
    "von Vorteil. Wir freuen uns auf Ihr Profil.",
}

SAME = {
    "another board": ({}, {}),
    "employer and place spelt otherwise": (
        {"location": "Des Moines, IA, US"},
        {"company": "KESTREL WIND", "location": "Des Moines, Iowa"},
    ),
    "city in two languages": (
        {"title": "Data Scientist (m/w/d)", "location": "Köln, Nordrhein-Westfalen"},
        {"title": "Data Scientist (f/m/x)", "location": "Cologne, Germany"},
    ),
    "placeholder for a place": ({}, {"location": "3 Locations"}),
    "placeholder for an employer": ({}, {"company": "Confidential"}),
    "escaped HTML": ({}, {"description": html.escape(f"<div><p>{ANALYTICS}</p><p>{ABOUT}</p>")}),
    "snippet cut mid-word": ({}, {"title": "<b>Data</b> Scientist", "description": TEXT[:171]}),
    "an aggregator's summary": (
        {},
        {"description": "3+ yrs Python; pandas, scikit-learn, MLflow; turbine forecasting."},
    ),
    "no descriptions": ({"description": ""}, {"description": "", "location": "Bremen"}),
    "one description missing": ({}, {"description": ""}),
    "a sentence added": ({}, {"description": f"{TEXT} The salary is 70,000 euros."}),
    "an agency hides the employer": (
        {},
        {
            "title": "Data Scientist - energy client",
            "company": "Lighthouse Staffing",
            "description": f"Lighthouse Staffing is hiring for a utility. {ANALYTICS}",
        },
    ),
    "two agencies, one project": (GERMAN_PROJECT, GERMAN_REWORDING),
    "a translation": (
        {},
        {
            "title": "Data Scientist (m/w/d)",
            "description": "Sie prognostizieren die Leistung unserer Windturbinen. Dazu bereinigen "
            "Sie SCADA-Daten mit pandas, trainieren Modelle mit Gradient Boosting in scikit-learn, "
            "verwalten sie in MLflow und zeigen die Ergebnisse in Grafana. Sie haben drei Jahre "
            "Erfahrung mit Python und kennen sich mit Zeitreihen aus. TimescaleDB ist von Vorteil. "
            "Wir bieten eine betriebliche Altersvorsorge und flexible Arbeitszeiten.",
        },
    ),
    "one remote role under two cities": (
        REMOTE | {"location": "Bremen, Germany (Remote)"},
        REMOTE | {"location": "Dresden, Germany (Remote)"},
    ),
    "one requisition link, spelt otherwise": (
        {"url": LEVER},
        {"title": "Forecaster", "description": "", "direct_url": f"{LEVER}/apply?utm_source=x"},
    ),
}
DIFFERENT = {
    "same text, other city": ({}, {"location": "Aarhus, Denmark"}),
    "same text, the next town": ({"location": "Mainz"}, {"location": "Wiesbaden"}),
    "on site against remote": ({"title": "Data Scientist (on-site)"}, REMOTE | {"location": ""}),
    "remote in two countries": (REMOTE | {"location": "US"}, REMOTE | {"location": "India"}),
    "other level": ({"title": "Junior Data Scientist"}, {"title": "Senior Data Scientist"}),
    "other shift": (
        {"title": "ICU Nurse - Days", "description": NURSING},
        {"title": "ICU Nurse - Nights", "description": NURSING},
    ),
    "other role, same boilerplate": ({}, {"title": "Firmware Engineer", "role": FIRMWARE}),
    "same title, other stack": (
        {"title": "Software Engineer", "role": FIRMWARE},
        {"title": "Software Engineer", "role": MOBILE},
    ),
    "only a teaser as the body": (
        {"title": "Crane Operator", "description": ABOUT[:230]},
        {"title": "Tax Accountant", "description": ABOUT[:230]},
    ),
    "no descriptions, other title": ({"description": ""}, {"title": "Welder", "description": ""}),
    "no descriptions, other employer": (
        {"description": ""},
        {"company": "Marlin Insurance", "description": ""},
    ),
    "employers in other scripts": (
        {"company": "Γαλάζιο Κύμα", "location": "", "description": "Ανάλυση δεδομένων πωλήσεων."},
        {"company": "한빛상사", "location": "", "description": "판매 데이터를 분석합니다."},
    ),
    "a careers page for a link": (
        {"url": "https://kestrel.example/jobs"},
        {"url": "https://kestrel.example/jobs", "title": "App Developer", "role": MOBILE},
    ),
    "ids in a query string": (
        {"url": "https://list.example/view?id=71"},
        {"url": "https://list.example/view?id=72", "title": "App Developer", "role": MOBILE},
    ),
    "one id on two sources": ({}, {"id": "1", "title": "ICU Nurse", "description": NURSING}),
}


@pytest.mark.parametrize("days_later", [0, 3, -3])
@pytest.mark.parametrize("case", SAME)
def test_same_job(case, days_later):
    first, second = SAME[case]
    assert groups(ad(**first), copy(on=days_later, **second)) == "AA"


@pytest.mark.parametrize("days_later", [0, 3, -3])
@pytest.mark.parametrize("case", DIFFERENT)
def test_different_jobs(case, days_later):
    first, second = DIFFERENT[case]
    assert groups(ad(**first), copy(on=days_later, **second)) == "AB"


def test_a_posting_without_a_place_does_not_chain_two_cities():
    assert groups(ad(), copy(location=""), copy("3", on=3, location="Lyon, France")) == "AAB"
    assert groups(ad(location=""), copy(), copy("3", on=3, location="Lyon, France")) == "AAB"


def test_a_posting_without_a_level_does_not_chain_two_levels():
    titles = "Junior Data Scientist", "Data Scientist", "Senior Data Scientist"
    found = groups(*(copy(str(n), on=n, title=title) for n, title in enumerate(titles)))
    assert found[0] != found[2]


def test_a_copy_finds_its_city_among_many():
    cities = ["Bremen", "Kiel", "Rostock", "Emden", "Leipzig", "Ulm", "Trier", "Passau", "Erfurt"]
    listed = [ad(city, location=city) for city in cities]
    found = groups(*listed, copy(location="Kiel, Germany", description=ANALYTICS))
    assert found == "ABCDEFGHIB"


def test_a_job_is_new_again_after_the_window():
    assert groups(ad(), copy(on=61)) == "AB"
    assert groups(ad(), ad(on=61)) == "AB"
    assert groups(ad(), copy(on=61), window_days=90) == "AA"


def test_the_window_counts_from_the_last_sighting():
    assert groups(ad(), ad(on=50), copy(on=100)) == "AAA"


def test_undated_postings_never_expire():
    assert groups(ad(seen_at=None), copy(seen_at=day(900))) == "AA"


def test_markets_are_never_compared():
    assert groups(ad(market="de"), copy(market="at"), markets=("de", "at")) == "AB"
