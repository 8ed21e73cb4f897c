"""Invented ads for the tests of matching."""

from datetime import UTC, datetime, timedelta

from samejob import Detector

START = datetime(2026, 4, 6, 8, tzinfo=UTC)

ABOUT = (
    "Kestrel Wind builds and runs wind farms along the North Sea coast. Our six hundred people "
    "keep the lights on for two million homes. We hire without regard to origin, age or belief. "
    "You get a rail pass, a company pension, flexible hours, a bicycle lease and a week of "
    "training each year. Send your application through our portal; we answer within ten days."
)
ANALYTICS = (
    "You forecast the output of our turbines. You clean SCADA readings with pandas, train "
    "gradient boosting models in scikit-learn, track them in MLflow and publish the results to "
    "Grafana. You have three years of Python and know time series well. Familiarity with "
    "TimescaleDB and weather models helps."
)
FIRMWARE = (
    "You write the controller software inside the nacelle. You program STM32 boards in C++ on "
    "FreeRTOS, talk to the pitch drives over CANopen and test everything on a hardware-in-the-loop "
    "bench. You have shipped embedded products and can read a schematic. IEC 61508 is an advantage."
)
MOBILE = (
    "You build the app that our technicians carry up the tower. You write Kotlin with Jetpack "
    "Compose, sync inspection reports through Firebase when the signal returns, and release with "
    "Fastlane. You have published Android apps and care about accessibility and battery life."
)
PAYROLL = (
    "You run the monthly payroll for all sites in DATEV, register new starters with social "
    "security, answer questions on tax classes and prepare the figures for the annual audit. You "
    "trained in accounting and are exact with Excel."
)
NURSING = (
    "Our twelve-bed intensive care unit needs a nurse for ventilated patients. You titrate "
    "vasopressors, run dialysis, chart in Cerner and support families. ACLS certification and two "
    "years of critical care are required. We pay a night premium and fund further study."
)


def day(number):
    return (START + timedelta(days=number)).isoformat()


def ad(id="1", role=ANALYTICS, on=0, **fields):
    return {
        "source": "board",
        "id": id,
        "title": "Data Scientist",
        "company": "Kestrel Wind GmbH",
        "location": "Bremen, Germany",
        "description": f"{role}\n\n{ABOUT}",
        "seen_at": day(on),
    } | fields


def copy(id="2", on=2, **fields):
    """The same ad on another board."""
    return ad(id, on=on, **{"source": "careers"} | fields)


def groups(*postings, **settings):
    """A letter for each posting's job: "AAB" if only the first two are one job."""
    jobs = [answer.job_id for answer in Detector(**settings).scan(postings)]
    distinct = list(dict.fromkeys(jobs))
    return "".join(chr(ord("A") + distinct.index(job)) for job in jobs)
