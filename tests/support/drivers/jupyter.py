"""A real JupyterLab, and a notebook in it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from convscope.web.serving.server import usable_port

TOKEN = "for-the-tests"
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    # As in Colab, a kernel then answers nothing while a cell runs.
    "apputils-extension/kernels-settings": {"commsOverSubshells": "disabled"},
    # All cells stay in the page, wherever it has scrolled.
    "notebook-extension/tracker": {"windowingMode": "none"},
}
IS_READY = """() => {
  const notebook = self.jupyterapp?.shell.currentWidget;
  const isIdle = notebook?.sessionContext?.kernelDisplayStatus === "idle";
  return isIdle && notebook.context.isReady && jupyterapp.commands.isEnabled("notebook:run-cell");
}"""


@contextmanager
def jupyter_lab(folder):
    """Its address."""
    for name, values in SETTINGS.items():
        file = folder / f".config/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    own = {f"JUPYTER_{name.upper()}_DIR": str(folder / f".{name}") for name in ("config", "data")}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        f"--port={usable_port('127.0.0.1', 0)}",
        f"--IdentityProvider.token={TOKEN}",
        f"--ServerApp.root_dir={folder}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    ]
    settings = os.environ | own | {"IPYTHONDIR": str(folder / ".ipython")}
    log = folder / ".log"
    with log.open("w") as file, subprocess.Popen(command, env=settings, stderr=file) as server:
        try:
            while not (found := re.search(r"http://127\.0\.0\.1:\d+/", log.read_text())):
                with pytest.raises(subprocess.TimeoutExpired):
                    server.wait(0.1)
            yield found[0]
        finally:
            server.terminate()


class Notebook:
    """Its browser reaches Jupyter's port alone; `refused` lists whatever else it asks for."""

    def __init__(self, page, url, path, *cells):
        self.page, self.path, self.refused = page, path, []
        self._address = f"{url}doc/workspaces/{path.stem}/tree/{path.name}?token={TOKEN}"
        page.route(re.compile(f"^(?!{re.escape(url)})"), self._refuse)
        if cells:
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            cells = [*map(nbformat.v4.new_code_cell, cells)]
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
        self.open()

    def open(self):
        self.page.goto(self._address)
        self.page.wait_for_function(IS_READY, timeout=90_000)

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def start(self, index):
        self.page.evaluate(
            """(index) => {
              jupyterapp.shell.currentWidget.content.activeCellIndex = index;
              self.running = jupyterapp.commands.execute("notebook:run-cell");
            }""",
            index,
        )

    def finish(self):
        self.page.evaluate("running")
        cells = self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        errors = ["\n".join(one["traceback"]) for one in outputs if "traceback" in one]
        assert not errors, errors[0]

    def run(self, *indices):
        for index in indices:
            self.start(index)
            self.finish()

    def frame(self, index, nth=0):
        """A live view in that cell's output."""
        element = self.cell(index).locator("iframe").nth(nth)
        expect(element).to_be_visible(timeout=90_000)
        return element.element_handle().content_frame()

    def command(self, name, **arguments):
        self.page.evaluate(
            "(call) => jupyterapp.commands.execute(...call).then(() => {})", [name, arguments]
        )

    def shut_down(self):
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")

    def _refuse(self, route):
        self.refused.append(route.request.url)
        route.abort()
