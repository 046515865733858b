"""Python in the page."""

import json
import re

from playwright.sync_api import expect

LOADING = 120_000  # ms


class Box:
    def __init__(self, page, selector):
        self.editor = page.locator(f"{selector} textarea")
        self.button = page.locator(f"{selector} .playground-run")
        self.result = page.locator(f"{selector} .playground-result")

    def run(self, source, expected):
        self.editor.fill(source)
        self.editor.press("Control+Enter")
        expect(self.result).to_contain_text(expected, timeout=LOADING)


def test_a_drill_is_checked_stopped_and_remembered(visit):
    page = visit("en/chapters/deriving.html", 375, has_touch=True)
    loaded = page.evaluate("performance.getEntries().map((one) => one.name)")
    assert not [url for url in loaded if "python/" in url or "worker" in url]
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    box = Box(page, "#exr-deriving-cumsum")
    head = "def cumsum_vjp(y_bar, x):\n    "
    box.editor.fill("")
    box.editor.press_sequentially(f"{head.strip()}\nreturn y_bar.cumsum()")
    box.button.dblclick()
    expect(page.locator("progress:visible")).to_have_count(1)
    expect(box.result).to_contain_text("a transpose", timeout=LOADING)
    box.run(head + "raise ValueError('<img src=x>')", "Error: <img src=x>")
    box.run(head + "while True: pass", "seems endless")
    box.run(head + "any(iter(int, 1))", "Running")
    box.button.press("Enter")
    expect(box.result).to_contain_text("Stopped")
    right = head + "return y_bar[::-1].cumsum()[::-1]"
    box.run(right, "Right.")
    assert {(r.method, "?" in r.url) for r in requests} == {("GET", False)}
    page.reload()
    expect(box.editor).to_have_value(right)
    page.locator("#exr-deriving-cumsum .playground-reset").tap()
    expect(box.editor).to_have_value(head + "return ...")


def test_another_problem_is_marked_and_spares_the_saved_answer(visit):
    page = visit("fr/chapters/deriving.html", 375)
    drill = page.locator("#exr-deriving-gram")
    box, mine = Box(page, "#exr-deriving-gram"), "# mon brouillon"
    box.editor.fill(mine)
    before = page.evaluate("({ ...localStorage })")
    drill.get_by_role("button", name="Un autre exercice").click()
    statement = drill.locator(".playground-problem > div > pre")
    expect(statement).to_contain_text("def f(", timeout=LOADING)
    first = statement.inner_text()
    solution = drill.locator(".playground-problem details pre")
    expect(solution).to_be_hidden()
    drill.get_by_text("Solution de cet exercice").click()
    right = solution.inner_text()
    box.run(right.replace("return ", "return 2 * "), "Faux.")
    box.run(right, "Juste.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.reload()
    expect(statement).to_have_text(first)
    expect(box.editor).to_have_value(right)
    drill.get_by_role("button", name="Revenir à l’exercice du livre").click()
    expect(statement).to_be_hidden()
    expect(box.editor).to_have_value(mine)
    page.reload()
    expect(box.editor).to_have_value(mine)
    drill.get_by_role("button", name="Reprendre l’autre exercice").click()
    expect(box.editor).to_have_value(right)
    assert before.items() <= page.evaluate("({ ...localStorage })").items()


def test_the_engines_run_without_numpy(visit):
    page, urls = visit("fr/chapters/graph.html"), []
    page.context.on("request", lambda request: urls.append(request.url))
    source = "def f(x):\n    return x * x * x\npoint = 2"
    Box(page, ".playground").run(source, "mode inverse : ∂f/∂x = 12,0000")
    assert [url for url in urls if "numpy" in url] == []


def test_each_failed_download_says_so_and_can_be_tried_again(visit, site):
    page = visit("en/chapters/deriving.html")
    box = Box(page, "#exr-deriving-cumsum")
    source = "cumsum_vjp = lambda y_bar, x: y_bar[::-1].cumsum()[::-1]"
    served = [*site.glob("python/*"), *site.glob("*.whl")]
    names = [file.name for file in served if file.suffix != ".txt"]
    assert len(names) >= 8

    def abort(route):
        route.abort()

    def garble(route):
        route.fulfill(body="<p>Sign in to this network</p>")

    failures = [(name, abort) for name in ["worker.js", *names]]
    for name, failure in [*failures, ("pyodide.asm.wasm", garble)]:
        page.context.route(f"**/{name}", failure)
        box.run(source, "could not be loaded")
        expect(box.button).to_have_text("Check")
        page.context.unroute(f"**/{name}")
    box.run(source, "Right.")
    another = page.locator("#exr-deriving-cumsum .playground-another")
    page.context.route("**/another.js*", lambda route: route.abort())
    another.click()
    expect(box.result).to_contain_text("could not be", timeout=LOADING)
    page.context.unroute("**/another.js*")
    another.click()
    expect(box.editor).to_have_value(re.compile("def f_vjp"))


def test_verdicts_differ_by_more_than_their_colour(visit):
    page = visit("en/chapters/deriving.html", 360)
    box, looks = Box(page, "#exr-deriving-gram"), []

    def look():
        looks.append(
            box.result.evaluate("""(box) => [
                getComputedStyle(box).borderLeftStyle,
                getComputedStyle(box, "::before").content]""")
        )

    head = "def gram_vjp(y_bar, x):\n    return "
    box.run(head + "x @ (y_bar + y_bar)", "a transpose")
    look()
    box.run(head + "x @ (y_bar + ybar.T)", "Did you mean y_bar?")
    expect(box.result.locator("mark")).to_have_text("ybar")
    look()
    box.run(head + "x @ (y_bar + y_bar.T)", "Right.")
    look()
    box.editor.press("2")
    expect(box.result).to_have_text("The code has changed: run it again.")
    look()
    box.editor.press("Backspace")
    expect(box.result).to_contain_text("Right.")
    assert [len(set(one)) for one in zip(*looks, strict=True)] == [4, 4]


# The boxes of version 0.2.0, whose keys were `SITE/playground/NAME`. All
# were in the chapter `deriving`, except the last.
RELEASED = (
    "elementwise mean scale diff cumsum embedding quadratic gram log_softmax "
    "normalise design cholesky engines"
)


def test_answers_saved_by_an_earlier_release_open_whole(
    visit, site, addresses, language
):
    saved = {
        name: f"# {name}, ȳ <b>\n" + "    x_bar = y_bar + x" * 9 + "\n\t…" * 30
        for name in RELEASED.split()
    }
    page, found = visit(f"{language}/index.html", 360), {}
    for name, text in saved.items():
        key = f"/some/fork/playground/{name}"
        page.evaluate("([k, v]) => localStorage.setItem(k, v)", [key, text])
    home = page.url.removesuffix("index.html")
    for address in addresses:
        if b"data-playground" not in (site / language / address).read_bytes():
            continue
        page.goto(home + address)
        for box in page.locator(".playground").all():
            name = json.loads(box.get_attribute("data-playground"))["name"]
            editor = box.locator("textarea")
            found[name] = editor.input_value()
            assert editor.evaluate("""(e) => e.clientHeight > 0
                && e.scrollWidth <= e.clientWidth
                && e.scrollHeight <= e.clientHeight""")
    assert saved.items() <= found.items()


def test_without_scripts_a_drill_is_an_ordinary_exercise(visit):
    page = visit("en/chapters/deriving.html", java_script_enabled=False)
    expect(page.locator(".exercise .playground")).to_have_count(11)
    expect(page.locator(".playground:visible")).to_have_count(0)
