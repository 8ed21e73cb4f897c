import json
import signal

import pytest
from confluent_kafka.admin import (
    AdminClient,
    ScramCredentialInfo,
    ScramMechanism,
    UserScramCredentialUpsertion,
)

from infra import services
from samejob.service.kafka import client_config
from tests.servers import PASSWORD, Pipeline, until
from tests.service.ads import ads, expected


@pytest.fixture
def own_redis(tmp_path):
    started = []

    def start(*options):
        started.append(redis := services.Redis(tmp_path / "redis", services.free_port(), options))
        services.start(redis)
        return redis

    yield start
    for redis in started:
        redis.stop(signal.SIGKILL)


def test_metrics_probes_and_status_show_a_worker_and_its_stall(servers, own_redis):
    redis, postings = own_redis(), ads(100)
    with Pipeline(servers, redis_url=f"redis://127.0.0.1:{redis.port}") as pipeline:
        worker = pipeline.start_worker("--stall-seconds=4")
        pipeline.feed(postings[:50])
        assert worker.wait_for("listening")["url"].startswith("http://127.0.0.1:")
        assert worker.get("/live") == worker.get("/ready") == (200, "ok\n")
        size = pipeline.store().head().size
        window = f'samejob_window_postings{{market="default"}} {size}.0'
        until(lambda: window in worker.get("/metrics")[1], "the window's size")
        verdicts = [m for m in pipeline.messages() if m["type"] == "verdict"]
        new = sum(m["source"] == "board" and m["verdict"] == "unique" for m in verdicts)
        metrics = worker.get("/metrics")[1]
        assert f'{{market="default",source="board",verdict="unique"}} {new}.0' in metrics
        assert f"samejob_latency_seconds_count {len(verdicts)}.0" in metrics
        status = json.loads(pipeline.run("status", "--json").stdout)
        assert (status["workers"], status["windows"][0]["postings"]) == (1, size)

        redis.stop(signal.SIGKILL)
        pipeline.send(postings[50:])
        until(lambda: "waiting for Redis" in worker.get("/ready")[1], "readiness to fail")
        until(lambda: "decide has done nothing" in worker.get("/live")[1], "liveness to fail")
        assert worker.get("/live")[0] == 503
        lag = f'samejob_lag{{topic="{pipeline.topics.ordered}"}} 50.0'
        until(lambda: lag in worker.get("/metrics")[1], "the lag to show")

        services.start(redis)
        pipeline.settle()
        assert worker.get("/ready")[0] == 200
        assert pipeline.messages() == expected(postings)


@pytest.mark.parametrize("way", ["certificate", "PLAIN", "SCRAM-SHA-512"])
def test_it_runs_over_tls_with_credentials_and_never_shows_them(servers, own_redis, way):
    port = services.free_port()
    files = ("--tls-cert-file", servers.certificate, "--tls-key-file", servers.key)
    tls = ("--tls-port", port, "--tls-auth-clients", "no", *files)
    own_redis(*map(str, tls), "--requirepass", PASSWORD)
    secure = {
        "redis_url": f"rediss://:{PASSWORD}@127.0.0.1:{port}?ssl_ca_certs={servers.certificate}",
        "kafka_ca": str(servers.certificate),
    }
    if way == "certificate":
        secure |= {"brokers": servers.tls, "kafka_certificate": str(servers.key_and_certificate)}
    else:
        sasl = {"kafka_user": "samejob", "kafka_password": PASSWORD, "kafka_mechanism": way}
        secure |= {"brokers": servers.sasl, **sasl}
    if way.startswith("SCRAM"):
        admin = AdminClient(client_config(Pipeline(servers).settings))
        info = ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096)
        user = UserScramCredentialUpsertion("samejob", info, PASSWORD.encode())
        admin.alter_user_scram_credentials([user])["samejob"].result()
    with Pipeline(servers, **secure) as pipeline:
        worker = pipeline.start_worker()
        postings = pipeline.feed(ads(20))
        assert pipeline.messages() == expected(postings)
        assert worker.stop() == 0
        said = worker.log.read_text()
        if way == "PLAIN":
            pipeline.values["redis_url"] = secure["redis_url"].replace("battery", "battery-x")
            said += (refusal := pipeline.run("worker", status=1).stderr)
            assert "cannot reach Redis" in refusal
            pipeline.values["kafka_password"] += "-x"
            said += (refusal := pipeline.run("worker", status=1).stderr)
            assert "Authentication failed" in refusal
        assert PASSWORD not in said


def test_a_redis_that_may_evict_the_window_is_refused(servers, own_redis):
    redis = own_redis("--maxmemory-policy", "allkeys-lru")
    with Pipeline(servers, redis_url=f"redis://127.0.0.1:{redis.port}") as pipeline:
        assert "noeviction" in pipeline.run("worker", status=1).stderr
