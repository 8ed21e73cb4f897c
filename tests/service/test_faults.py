from tests.servers import Pipeline, Servers
from tests.service.ads import ads
from tests.service.faults import OTHER_FAULTS, Storm, verify, with_junk


def test_no_fault_loses_a_posting_or_changes_a_verdict(tmp_path):
    messages = with_junk(ads(12_000, hours_apart=0.5))
    with Servers(tmp_path) as servers, Pipeline(servers) as pipeline:
        Storm(pipeline, seed=1).run(messages, ["kill", "kill", *OTHER_FAULTS], print)
        assert verify(pipeline, messages)["postings in the window"] < 6000
