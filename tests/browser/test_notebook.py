"""`show` and `watch` in a real JupyterLab, with a browser that may reach only its port."""

import io

import nbformat
import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT
from tests.support.drivers.jupyter import Notebook, jupyter_lab
from tests.support.drivers.navigation import press
from tests.support.drivers.pen import assert_ink_follows_the_mouse
from tests.support.handwriting import drawn
from tests.support.waiting import settle

START = f"""
import sys
sys.path.append({str(ROOT)!r})
import psutil, torch, convscope
from tests.support.watched import digits, network, train
torch.set_num_threads(1)
validation = digits()[1]

def ports():
    return {{one.laddr for one in psutil.Process().net_connections() if one.status == "LISTEN"}}

kernels_own = ports()
"""
SHOW = """
model = network()
train(model, 200)
model.eval()
letters = convscope.show(model, validation[0][:1], classes=[*"abcdefghij"])
print("reads", "abcdefghij"[model(validation[0][:1]).argmax()])
convscope.show(model, data=validation)
"""
HOLD = """
def hold(name):
    import pathlib, time
    while not pathlib.Path(name).exists():
        time.sleep(0.05)
"""
WATCH = """
model = network(torch.nn.Softmax(1))
watcher = convscope.watch(model, validation)
train(model, 10, watcher)
hold("seen")
train(model, 13, watcher)
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with jupyter_lab(folder) as url:
        yield url, folder


@pytest.fixture
def open_notebook(lab, browser, request):
    url, folder = lab
    opened, faults = [], []

    def open_(*cells, **options):
        page = browser.new_page(viewport={"width": 1280, "height": 900}, **options)
        page.on("pageerror", lambda error: "blob:" in error.stack and faults.append(error.stack))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        opened.append(Notebook(page, url, folder / f"{request.node.name}.ipynb", *cells))
        return opened[-1]

    yield open_
    for notebook in opened:
        notebook.shut_down()
        notebook.page.close()
        assert notebook.refused == []
    assert faults == []


def large_seven():
    """Too large for one of Jupyter's messages."""
    file = io.BytesIO()
    drawn("7").convert("RGB").resize((1700, 1700)).save(file, "PNG", compress_level=0)
    assert file.tell() * 4 / 3 > 10 * 2**20
    return {"name": "seven.png", "mimeType": "image/png", "buffer": file.getvalue()}


def test_show_needs_no_port_and_leaves_a_picture(open_notebook):
    notebook = open_notebook(START, SHOW, "assert ports() == kernels_own", "letters.close()")
    notebook.run(0, 1)
    cell = notebook.cell(1)
    letters, with_data = notebook.frame(1, 0), notebook.frame(1, 1)
    assert cell.locator("iframe").count() == 2
    assert cell.locator("img:visible").count() == 0
    read = cell.locator(".jp-RenderedText", has_text="reads ").last.inner_text().split()[1]
    expect(letters.get_by_test_id("prediction")).to_have_text(read)
    expect(letters.locator("nav a:visible, #share:visible")).to_have_count(0)
    assert_ink_follows_the_mouse(notebook.page, letters)
    notebook.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(letters.locator("html.dark")).to_have_count(1)
    letters.set_input_files("input[type=file]", large_seven())
    expect(letters.get_by_test_id("prediction")).to_have_text("h", timeout=60_000)

    with_data.get_by_role("link", name="Open the gallery").click()
    expect(with_data.locator("h1")).to_contain_text("on your 200 pictures")
    expect(with_data.locator("[data-sample] img").first).to_have_js_property("naturalWidth", 28)
    press(with_data, "#topics a:last-child")
    expect(with_data.locator("h1")).not_to_contain_text("on your 200 pictures")
    settle(with_data)
    expect(with_data.locator(".notice:visible")).to_have_count(0)
    notebook.run(2, 3)
    expect(cell.locator("iframe")).to_have_count(1)
    expect(cell.locator("img:visible")).to_have_count(1)

    notebook.command("docmanager:save")
    saved = nbformat.read(notebook.path, 4).cells[1].outputs
    assert sum("image/png" in output.get("data", {}) for output in saved) == 2
    notebook.shut_down()
    notebook.open()
    expect(notebook.cell(1).locator("img:visible")).to_have_count(2)


def test_watch_is_live_while_its_cell_runs(open_notebook):
    notebook = open_notebook(START + HOLD, WATCH, "assert ports() == kernels_own", locale="zh-CN")
    notebook.run(0)
    notebook.start(1)
    frame = notebook.frame(1)
    seen = frame.get_by_test_id("seen")
    expect(seen).to_contain_text("10")
    expect(frame.locator("#findings")).to_contain_text("softmax")
    assert frame.evaluate("document.documentElement.lang") == "zh-Hans"
    (notebook.path.parent / "seen").touch()
    notebook.finish()
    expect(seen).to_contain_text("23")
    assert notebook.cell(1).locator("img:not(:visible)").count() == 1

    notebook.command("docmanager:save")
    notebook.open()  # A reload, with the same kernel.
    frame = notebook.frame(1)
    frame.fill("#step", "1")
    frame.click("#explore")
    expect(frame.locator(".model")).to_contain_text("Sequential @ 10", timeout=60_000)
    expect(frame.get_by_test_id("prediction")).not_to_be_empty()
    frame.click("#to-run")
    expect(frame.get_by_test_id("seen")).to_contain_text("10")
    notebook.run(2)
