"""Real Chromium on real servers."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.review.ads import ABOUT, ad, reworded, technician, write_lines
from tests.servers import until

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
ORIGINAL = ad("careers", "1")
LIKELY = reworded("likely", "2", days_later=1)
UNLIKELY = reworded("unlikely", "3", days_later=10)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test on any script error, and on anything that the page's policy blocks."""
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda said: "Policy" in said.text and errors.append(said.text))
        yield page
    assert not errors


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def later_posting(page):
    return page.locator("article").last.locator(".tag").first


def test_a_key_press_reaches_the_crm_as_a_correction(pipeline, run_server, model, page):
    pipeline.values["model"] = model
    pipeline.start_worker(wait=False)
    pipeline.send([technician(), ORIGINAL, UNLIKELY])
    pipeline.send([UNLIKELY | {"seen_at": "2026-03-13T08:00:00Z"}])
    address, _ = run_server(environment=pipeline.environment)
    pipeline.settle()
    until(lambda: page.request.get(f"{address}/api/queue").json(), "the doubt to reach the queue")
    _, original, unlikely, _ = pipeline.messages()

    def corrections(count):
        found = [message for message in pipeline.messages() if message["type"] == "correction"]
        return found if len(found) == count else None

    page.goto(f"{address}/review")
    expect(later_posting(page)).to_have_text("unlikely")
    press(page, "s")
    expect(page.locator("h1")).to_have_text("Nothing to review")
    (merge,) = until(lambda: corrections(1), "the correction")
    assert (merge["id"], merge["cause"]) == ("3", "reviewer")
    assert (merge["previous_job_id"], merge["job_id"]) == (unlikely["job_id"], original["job_id"])
    assert "1,3,1,reviewed,careers,unlikely" in pipeline.run("decisions").stdout

    press(page, "u")
    expect(later_posting(page)).to_have_text("unlikely")
    _, split = until(lambda: corrections(2), "the correction that undoes it")
    assert (split["id"], split["previous_job_id"]) == ("3", original["job_id"])


def test_skip_answer_and_undo_by_keyboard(run_server, file, model, page):
    write_lines(file, [technician(), ORIGINAL, LIKELY, UNLIKELY])
    address, _ = run_server(file, "--model", model)
    page.goto(f"{address}/review")
    expect(page.locator(".text .boilerplate").first).to_have_text(ABOUT)
    expect(page.locator(".text mark").first).to_contain_text("streaming pipelines with Kafka")

    def decisions():
        return [
            (d["b"]["id"], d["same"]) for d in page.request.get(f"{address}/api/decisions").json()
        ]

    press(page, "k")
    expect(later_posting(page)).to_have_text("likely")
    press(page, "s")
    expect(page.locator("h1")).to_have_text("That was the last one")
    press(page, "k")
    press(page, "D")
    assert decisions() == [("2", True), ("3", False)]

    press(page, "u")
    expect(later_posting(page)).to_have_text("unlikely")
    press(page, "u")
    expect(later_posting(page)).to_have_text("likely")
    assert decisions() == []


def test_hostile_ads_stay_text_and_a_resume_leaves_no_trace(
    run_server, file, model, page, tmp_path
):
    # Escaped more often than cleaning unescapes, so that real tags reach the page.
    attack = "&amp;amp;lt;img src=x onerror=document.title='owned'&amp;amp;gt;\"'{{7*7}}"
    name = "<img src=x>\"'&a=b#/"
    hostile = {"title": f"Cook {attack}", "company": attack, "location": attack}
    hostile |= {"url": "javascript:document.title='owned'", "direct_url": "data:text/html,x"}
    a, b = ad(name, name, **hostile), reworded(name, f"{name}2", 1, **hostile)
    write_lines(file, [a, b | {"description": f"{b['description']} {attack}"}])
    address, log = run_server(file, "--model", model, "--token", "open-sesame")

    def check():
        expect(page.locator("main")).to_contain_text("<img src=x")
        assert page.locator("main img").count() == 0
        links = page.eval_on_selector_all("a", "links => links.map(link => link.href)")
        assert all(link.startswith(address) for link in links)

    page.goto(f"{address}/review")
    page.get_by_label("token").fill("open-sesame")
    press(page, "Enter")
    check()
    press(page, "s")
    for path in ("/", "/jobs"):
        page.goto(address + path)
        check()
    page.get_by_role("link", name="Cook").click()
    expect(page.locator(".timeline .span")).to_have_count(2)
    check()

    page.goto(f"{address}/match")
    resume = {"name": "cv.txt", "mimeType": "text/plain", "buffer": b"Quixotic cook. Python, SQL."}
    page.set_input_files("[type=file]", resume)
    page.get_by_text("Find jobs").click()
    expect(page.locator(".matches .tag.good")).to_have_text(["Python", "SQL"])
    check()
    page.get_by_label("Remote").select_option("true")
    page.get_by_text("Find jobs").click()
    expect(page.locator("#matches")).to_contain_text("No open job passes")
    assert log.read_text().count("\n") == 1
    assert not [path for path in tmp_path.iterdir() if b"Quixotic" in path.read_bytes()]
