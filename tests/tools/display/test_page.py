"""The page, in the Chromium that is on the PATH."""

import itertools
import shutil

import pytest

import fuseflow as tf
from fuseflow.tools.display.drawing import draw

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens some HTML. The test fails if that raises, is refused anything, or asks for another file."""
    page, path, faults = browser.new_page(offline=True), tmp_path / "page.html", []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def show(text):
        path.write_text(text, "utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not faults


def box(page, name):
    return page.locator(f'[role=treeitem][aria-label^="{name},"]')


def click(page, name):
    box(page, name).locator("> .label").click()


def selected(page):
    return page.locator("#details h2").inner_text()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_click_folds_a_scope_or_shows_an_ops_details(show, model_ops):
    page = show(draw(model_ops, depth=0, kernels={"hidden/BiasAdd": [7], "hidden/Relu": [7]}))
    assert box(page, "hidden/Relu").count() == 0
    click(page, "hidden")
    click(page, "hidden/Relu")
    details = page.inner_text("#details")
    for part in "conftest.py:", "hidden = tf.layers.dense(x, 4", "kernel 7", "/device:GPU:0", "f32[?,4]":
        assert part in details
    assert "peer" in box(page, "hidden/BiasAdd").get_attribute("class")

    page.locator("#details").get_by_role("button", name="logits/MatMul", exact=True).click()
    assert selected(page) == "logits/MatMul"
    playwright.expect(box(page, "logits/MatMul")).to_be_in_viewport()
    click(page, "hidden")
    assert box(page, "hidden/Relu").count() == 0


def test_an_op_says_why_its_kernel_ends(show):
    x = tf.placeholder(tf.float32, [64, 64])
    stages = tf.compile(tf.exp(x, "result"), x).stages()
    frame = show(f'<meta charset="utf-8">{stages._repr_html_()}').frame_locator("iframe")
    click(frame, "result")
    details = frame.locator("#details").inner_text()
    assert "kernel 0" in details and "stores f32[64,64]: it is a result of the step" in details
    assert "localhost" not in details


def test_the_keyboard_walks_folds_searches_and_zooms(show, model_ops):
    page = show(draw(model_ops, depth=0, kernels={"logits/MatMul": [3]}))
    press(page, "ArrowDown")
    assert selected(page) == "x"
    press(page, "/", *"hidden", "Enter", "ArrowRight", "ArrowRight")
    assert selected(page) == "hidden/kernel"
    press(page, "ArrowLeft", "ArrowLeft")
    assert box(page, "hidden").get_attribute("aria-expanded") == "false"
    press(page, "/", *"k3", "Enter")
    assert selected(page) == "logits/MatMul"
    width = box(page, "x").bounding_box()["width"]
    press(page, "+", "Escape")
    assert box(page, "x").bounding_box()["width"] > 1.2 * width
    assert page.is_hidden("#details") and page.is_hidden("#results")


@pytest.mark.parametrize("depth", [1, 9])
def test_unfolded_scopes_hold_their_children_apart(show, model_ops, depth):
    families = show(draw(model_ops, depth=depth)).evaluate("""() => {
        const frame = (box) => box.firstChild.getBoundingClientRect().toJSON();
        const children = (group) => [...group.querySelectorAll(":scope > g > g")].map(frame);
        const scopes = [...document.querySelectorAll(".open")].map((box) => [frame(box), children(box.lastChild)]);
        return [[graph.getBoundingClientRect().toJSON(), children(world)], ...scopes];
    }""")
    assert len(families) > 5
    for outer, children in families:
        for a in children:
            assert outer["left"] < a["left"] < a["right"] < outer["right"]
            assert outer["top"] < a["top"] < a["bottom"] < outer["bottom"]
        for a, b in itertools.combinations(children, 2):
            assert a["right"] < b["left"] or b["right"] < a["left"] or a["bottom"] < b["top"] or b["bottom"] < a["top"]


def test_strings_stay_text(show, marked_up_ops, markup):
    page = show(draw(marked_up_ops, title=markup, kernels={"scope/joined": [0]}, reasons=[[markup]]))
    assert page.title() == page.text_content("h1") == markup
    page.fill("#search", "<b>&")
    press(page, "Enter")
    assert selected(page) == 'scope/<b>&"' and markup in page.text_content("#details")
    click(page, "scope/joined")
    assert page.text_content("#details code") == page.text_content("#details li p") == markup
    assert page.locator("img, b, main i, aside i").count() == 0


def test_a_graph_works_in_a_notebooks_frame(show, graph, model_ops):
    frame = show(f'<meta charset="utf-8">{graph._repr_html_()}').frame_locator("iframe")
    click(frame, "x")
    assert selected(frame) == "x"


def test_an_empty_graph_opens(show):
    press(show(draw([])), "ArrowDown", "ArrowRight", "ArrowLeft", "0", "/", "a", "Enter")


def test_of_a_flat_graph_of_10_000_ops_only_what_is_unfolded_is_laid_out(show, graph):
    values = [tf.placeholder(tf.float32, [4])] * 5
    for _ in range(10_000):
        values.append(tf.add(values[-1], values[-5]))
    page = show(draw(graph.get_operations()))
    assert 0 < page.get_by_role("treeitem").count() < 100
    press(page, "/", *"Add_7777", "Enter")
    playwright.expect(box(page, "Add_7777")).to_be_in_viewport()
