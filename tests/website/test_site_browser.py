import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import byhand

COURSE = """
[[section]]
title = "Evaluation"
topics = ["confusion-matrix", "precision-recall-f1"]

[[section]]
title = "Sequences"
topics = ["edit-distance", "viterbi", "race"]

[topic.precision-recall-f1]
conventions = { f1_from = "pr" }
examples = [{ tp = 6, fp = 2, fn = 4, tn = 8 }]

[topic.edit-distance]
examples = [{ source = "kitten", target = "sitting" }]
"""
RACE = Path(__file__).with_name("test_site_race.py")
SOURCE = re.compile(r"\bsource\b")
BLOCK_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked'); }})"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    """One site, as files and under a sub-path of a server."""
    folder = tmp_path_factory.mktemp("host")
    (folder / "course.toml").write_text(COURSE, encoding="utf-8")
    home = byhand.site(folder / "course.toml", output=folder / "my course", topics=RACE)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield {"file": home.parent.as_uri(), "http": f"http://127.0.0.1:{server.server_port}/my%20course"}
        server.shutdown()


@pytest.fixture
def visit(browser, addresses):
    """Opens a page. Any console message, failed request or request outside the site fails the test."""
    faults, contexts = [], []

    def open_page(name, over="file", script=None, **options):
        base = addresses[over]
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(base) or faults.append(request.url))
        if script:
            page.add_init_script(script)
        page.goto(f"{base}/{name}.html")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def press(root, name):
    root.get_by_role("button", name=name, exact=True).first.click()


def practise(page, level="Easy"):
    """Choose a difficulty, and return the counts of its problem."""
    press(page, level)
    expect(page.locator("#answer-0")).to_be_visible()
    text = "".join(page.locator(".question").text_content().split())
    return map(int, re.search(r"TP=(\d+).FP=(\d+).FN=(\d+).TN=(\d+)", text).groups())


def answer_rightly(page, tp, fp, fn, tn):
    typed = (
        f"{tp}/{tp + fp}",
        f"{100 * tp / (tp + fn):.4f} %",
        f"{2 * tp / (2 * tp + fp + fn):.6f}",
        f"{(tp + tn) / (tp + fp + fn + tn):.6f}".replace(".", ","),
    )
    for place, text in enumerate(typed):
        page.fill(f"#answer-{place}", text)
    page.keyboard.press("Enter")


def test_stepping_reveals_one_line_at_a_time(visit):
    page = visit("precision-recall-f1")
    example = page.locator("#example-1")
    lines = example.locator(".working .equation:visible")
    press(example, "Step through")
    expect(lines).to_have_count(0)
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    expect(lines).to_have_count(2)
    expect(lines.last).to_contain_text("0.600000")
    expect(example.locator(".answer")).to_be_hidden()
    page.keyboard.press("ArrowLeft")
    expect(lines).to_have_count(1)
    press(example, "Show all")
    expect(lines).to_have_count(4)
    expect(example.locator(".answer")).to_contain_text("0.6667")


def test_a_table_fills_in_as_the_steps_advance(visit):
    page = visit("edit-distance", "http")
    example = page.locator("#example-1")
    cells = example.locator(".working table").first.locator("[data-key]:visible")
    press(example, "Step through")
    counts = []
    while example.locator(".answer").is_hidden():
        page.keyboard.press("ArrowRight")
        counts.append(cells.count())
    assert counts == sorted(counts)
    assert len(set(counts)) > len("kitten")
    expect(cells.last).to_have_text("3")


def test_a_number_shows_where_it_came_from(visit):
    page = visit("precision-recall-f1")
    example, note = page.locator("#example-1"), page.get_by_role("tooltip")
    example.locator("[data-key=precision] [data-from]").last.hover()
    expect(example.locator(".given .source")).to_have_text("2")
    expect(note).to_contain_text("false positives (given)")
    page.mouse.move(0, 0)
    expect(note).to_be_hidden()
    example.locator("[data-key=f1] [data-from]").first.focus()
    expect(example.locator(".equation[data-key=precision]")).to_have_class(SOURCE)
    page.keyboard.press("ArrowRight")
    expect(example.locator(".equation.source")).to_have_attribute("data-key", "recall")
    expect(note).to_contain_text("step 2")


def test_a_number_shows_its_cell_in_a_table_of_givens(visit):
    example = visit("viterbi").locator("#example-1")
    number = example.locator("[data-from]").first
    number.hover()
    expect(example.locator(".given td .source")).to_have_text(number.text_content())


def test_the_replay_moves_by_button_key_and_slider(visit):
    page = visit("precision-recall-f1")
    debugger = page.locator(".debugger")
    press(debugger, "Forward")
    expect(debugger.locator(".current")).to_have_text("fp = 2")
    expect(debugger.locator("dt:visible")).to_have_text(["tp", "fp"])
    for key in ("Right", "Right", "Right", "Right", "Left"):
        page.keyboard.press(f"Arrow{key}")
    expect(debugger.locator(".changed > *")).to_have_text(["precision", "0.75"])
    expect(debugger.locator("samp")).to_be_hidden()
    debugger.get_by_role("slider").press("End")
    expect(debugger.locator("samp:visible")).to_have_text("RESULT: (0.75, 0.6, 0.6667, 0.7)")
    debugger.get_by_role("slider").press("ArrowLeft")
    expect(debugger.locator(".changed dt")).to_have_text("accuracy")


def test_the_replay_steps_over_a_loop(visit):
    debugger = visit("viterbi").locator(".debugger")
    over = debugger.get_by_role("button", name="Step over loop")
    while over.get_attribute("aria-disabled") == "true":
        press(debugger, "Forward")
    over.click()
    expect(debugger.locator(".current")).to_contain_text("v[1, s] = ")
    over.click()
    expect(debugger.locator(".current")).to_contain_text("v[t, s] = ")
    expect(debugger.locator("dt", has_text="v[")).to_have_count(6)
    expect(debugger.locator("dt", has_text=re.compile("^s$"))).to_have_count(1)


@pytest.mark.parametrize("over", ["file", "http"])
def test_practice_names_a_slip_and_keeps_progress(visit, over):
    page = visit("precision-recall-f1", over)
    assert page.evaluate("Object.keys(byhand.banks)") == []
    tp, fp, fn, tn = practise(page)
    page.fill("#answer-0", f"{tp}/{tp + fn}")
    page.fill("#answer-1", f"{tp}/{tp + fn}")
    page.fill("#answer-2", "a half")
    press(page, "Check")
    expect(page.locator(".feedback")).to_contain_text(["used FN", "Right", "Type one number", ""])
    expect(page.locator(".verdict")).to_have_text("1 of 4 right so far.")
    answer_rightly(page, tp, fp, fn, tn)
    press(page, "Check")
    expect(page.locator(".verdict")).to_contain_text("1 solved")
    page.get_by_role("link", name="All topics").click()
    expect(page.locator("#progress")).to_contain_text("1 of 5 topics practised, 1 problem solved")
    expect(page.locator(".practised > a")).to_contain_text("Precision")
    page.locator(".practised > a").click()
    assert tuple(practise(page)) != (tp, fp, fn, tn)


def test_hints_lead_to_an_answer_that_does_not_count(visit):
    page = visit("precision-recall-f1", script=BLOCK_STORAGE)
    tp, fp, fn, tn = practise(page, "Hard")
    for name in ("Hint", "More", "Answer"):
        press(page, name)
    hints = page.locator(".hints > div")
    expect(hints).to_contain_text(["formula", f"{tp}+{fp}", f"{tp / (tp + fp):.4f}"])
    answer_rightly(page, tp, fp, fn, tn)
    expect(page.locator(".tally")).to_contain_text("0 solved")
    press(page, "Another one")
    expect(hints).to_have_count(0)
    answer_rightly(page, *practise(page, "Hard"))
    expect(page.locator(".tally")).to_have_text(re.compile(r"Problem 2 of \d+ · 1 solved"))


def test_labels_are_marked_in_any_letter_case_and_an_unknown_one_asks_again(visit):
    page = visit("viterbi")
    press(page, "Easy")
    box = page.locator(".box").nth(-2)  # the path's last state
    while not box.locator(".hints").get_by_text("The answer is").count():
        box.get_by_role("button").click()
    label = re.search("The answer is “(.+)”", box.text_content())[1]
    for typed, verdict in ((f" {label.swapcase()} ", "right"), (f"{label}x", "unreadable")):
        box.get_by_role("textbox").fill(typed)
        page.keyboard.press("Enter")
        expect(box).to_have_attribute("data-verdict", verdict)


def test_rows_sequences_and_sets_can_be_solved(visit):
    page = visit("race", viewport={"width": 360, "height": 800})
    press(page, "Easy")
    expect(page.locator(".group:not(:empty)")).to_contain_text(["row 1", "row 2", "row 3"])
    for box in page.locator(".box").all():
        while not box.locator(".hints").get_by_text("The answer is").count():
            box.get_by_role("button").click()
        answer = box.locator(".hints > div").last.text_content()
        box.get_by_role("textbox").fill(re.search("The answer is “?(.+?)”?[.]$", answer.strip())[1])
    press(page, "Check")
    expect(page.locator(".verdict")).to_contain_text("All right.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_search_finds_a_topic_as_one_types(visit):
    page = visit("viterbi")
    page.get_by_role("link", name="Search").click()
    expect(page.locator("#search")).to_be_focused()
    found = page.locator("#results li > a")
    page.keyboard.type("harmon")
    expect(found).to_contain_text(["Precision"])
    expect(page.locator("#topics")).to_be_hidden()
    page.fill("#search", "zebra")
    expect(page.get_by_text("No topic matches.")).to_be_visible()
    page.fill("#search", "EDIT dist")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("edit-distance.html$"))


def test_a_page_is_readable_without_scripts(visit):
    page = visit("precision-recall-f1", java_script_enabled=False)
    expect(page.locator(".answer:visible")).to_have_count(3)
    expect(page.locator(".events li:visible")).to_have_count(9)
    expect(page.locator("button:visible, input:visible")).to_have_count(0)


def test_printing_shows_the_whole_solution_while_stepping(visit):
    page = visit("precision-recall-f1")
    press(page, "Step through")
    page.emulate_media(media="print")
    expect(page.locator("#example-1 .working .equation:visible")).to_have_count(4)
    expect(page.locator("button:visible")).to_have_count(0)


@pytest.mark.parametrize(
    ("name", "width", "theme"),
    [
        ("index", 360, "dark"),
        ("formulas", 360, "light"),
        ("edit-distance", 360, "light"),
        ("confusion-matrix", 1280, "dark"),
    ],
)
def test_pages_fit_and_pass_axe(visit, name, width, theme):
    page = visit(name, "http", viewport={"width": width, "height": 800}, color_scheme=theme)
    if page.locator("#practise").count():
        press(page, "Step through")
        press(page, "Next")
        press(page, "Hard")
        page.fill("#answer-0", "-1")
        for button in ("Check", "Hint", "Show the solution"):
            press(page, button)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    # axe does not count MathML as text, so it takes a header that is a symbol for an empty one.
    options = {"resultTypes": ["violations"], "rules": {"empty-table-header": {"enabled": False}}}
    violations = Axe().run(page, options=options).response["violations"]
    assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []
