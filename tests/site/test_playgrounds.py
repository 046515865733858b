"""Python in the page."""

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
    box.button.tap()
    expect(page.locator("progress:visible")).to_have_count(1)
    expect(box.result).to_contain_text("a transpose", timeout=LOADING)
    box.run(head + "raise ValueError('<img src=x>')", "Error: <img src=x>")
    box.run(head + "while True: pass", "Running")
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
    Box(page, ".playground").run(source, "mode inverse : 12,0000")
    assert [url for url in urls if "numpy" in url] == []


def test_a_failed_download_says_so_and_can_be_tried_again(visit):
    page = visit("en/chapters/graph.html")
    page.context.route("**/*.whl", lambda route: route.abort())
    box, source = Box(page, ".playground"), "f = lambda x: 3 * x\npoint = 2"
    box.run(source, "could not be loaded")
    page.context.unroute("**/*.whl")
    box.run(source, "reverse mode: 3.00000")


def test_without_scripts_a_drill_is_an_ordinary_exercise(visit):
    page = visit("en/chapters/deriving.html", java_script_enabled=False)
    expect(page.locator(".exercise .playground")).to_have_count(11)
    expect(page.locator(".playground:visible")).to_have_count(0)
