def test_the_live_list_is_that_of_the_workers_window(pipeline):
    assert "no window" in pipeline.run("skills", "list", "--live", status=1).stderr
    pipeline.start_worker()
    texts = ["Kafka and Redis", "Kafka, and more Kafka", "Hello", "Good day"]
    pipeline.send([{"id": text, "description": text} for text in texts])
    pipeline.settle()

    listed = pipeline.run("skills", "list", "--live").stdout.splitlines()[1:]
    assert [line.split() for line in listed] == [
        ["2", "50.00%", "skill", "Kafka"],
        ["1", "25.00%", "skill", "Redis"],
    ]
