"""Over real Kafka and Redis."""

from samejob.intake.posting import Ref
from samejob.matching.events import Forget
from samejob.review.desk import Desk
from samejob.review.opening import live_scoring, open_supply
from samejob.review.web.app import create_app
from samejob.service.orders import Orders
from samejob.settings import Settings
from tests.review.ads import ad, ref, reworded, technician
from tests.servers import until

ORIGINAL, LIKELY = ad("careers", "1"), reworded("board:de", "2:ä", days_later=1)


def test_the_server_follows_the_window_through_a_decision_and_the_loss_of_redis(pipeline, model):
    # The server is not told of the model: it takes that from the window.
    settings = pipeline.settings
    pipeline.values["model"] = model
    desk = Desk(open_supply([], None, settings))
    client = create_app(desk).test_client()

    def job_of(posting):
        desk.catch_up()
        return client.get("/api/lookup", query_string=ref(posting)).json.get("job_id")

    # Without a worker, a posting waits.
    waiting = client.post("/api/postings", json=ORIGINAL)
    assert (waiting.status_code, waiting.json["pending"]) == (202, True)
    desk.read_news()
    assert client.get("/api/overview").json["backlog"][-1] == {"waiting": 1, "workers": 0}
    assert "No worker is running" in client.get("/").text

    pipeline.start_worker(wait=False)
    pipeline.send([LIKELY, technician(), b"{"])
    until(lambda: all(map(job_of, (ORIGINAL, LIKELY, technician()))), "the postings")
    pipeline.settle()
    desk.read_news()
    assert "not JSON" in client.get("/api/overview").json["causes"][0]["latest"]["cause"]
    check = client.post("/api/check", json=reworded("other", "3", days_later=1)).json
    assert (check["job_id"], check["confidence"]) == (job_of(ORIGINAL), 0.731)
    assert live_scoring(settings).model == model != Settings().model

    client.post("/api/decisions", json={"a": ref(ORIGINAL), "b": ref(LIKELY), "same": False})
    until(lambda: job_of(ORIGINAL) != job_of(LIKELY), "the split")
    jobs = job_of(ORIGINAL), job_of(LIKELY)
    Orders(settings).forget(Forget(posting=Ref("careers", "t1")))
    assert "Turbine" not in client.get("/jobs").text
    pipeline.settle()

    pipeline.lose_redis()
    until(lambda: (job_of(ORIGINAL), job_of(LIKELY)) == jobs, "the window to be rebuilt")
    restarted = create_app(Desk(open_supply([], None, settings))).test_client()
    assert restarted.get("/api/queue").json == []
    assert restarted.get("/api/overview").json["postings"] == 2
    (decision,) = restarted.get("/api/decisions").json
    assert decision["scores"]["days_apart"] == 1
