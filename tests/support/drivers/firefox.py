"""Drives Firefox through Marionette, which reaches its clipboard and its input methods.

Playwright needs a patched Firefox, and Debian has no geckodriver.
"""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import takewhile

from benchmarks.harness import free_port
from tests.support.drivers.webdriver import Browser, wait_until

# These two run in Firefox's own window, where they do what the operating system would.
COPY = """
const item = Cc["@mozilla.org/widget/transferable;1"].createInstance(Ci.nsITransferable);
item.init(null);
for (const [type, data] of Object.entries(arguments[0])) {
  const text = Cc["@mozilla.org/supports-string;1"].createInstance(Ci.nsISupportsString);
  text.data = data;
  item.addDataFlavor(type);
  item.setTransferData(type, text);
}
Services.clipboard.setData(item, null, Services.clipboard.kGlobalClipboard);
"""
COMPOSE = """
const [text, isDone] = arguments;
window.ime ??= Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor);
ime.beginInputTransactionForTests(window);
if (isDone) ime.commitCompositionWith(text);
else {
  ime.setPendingCompositionString(text);
  ime.appendClauseToPendingComposition(text.length, ime.ATTR_RAW_CLAUSE);
  ime.flushPendingComposition();
}
"""
CONTROL = "\ue009"


class Firefox(Browser):
    def __init__(self, stream, downloads):
        self._stream = stream
        self._downloads = downloads
        self._receive()  # Its greeting.
        self.send("WebDriver:NewSession")

    def send(self, command, **parameters):
        text = json.dumps([0, 1, command, parameters]).encode()
        self._stream.write(b"%d:%b" % (len(text), text))
        self._stream.flush()
        _, _, error, reply = self._receive()
        assert not error, error
        return reply and reply.get("value")

    def _receive(self):
        length = b"".join(takewhile(b":".__ne__, iter(lambda: self._stream.read(1), b"")))
        return json.loads(self._stream.read(int(length)))

    def _navigate(self, url):
        self.send("WebDriver:Navigate", url=url)

    def _execute(self, script):
        return self.send("WebDriver:ExecuteScript", script=script, args=[])

    def _act(self, sources):
        self.send("WebDriver:PerformActions", actions=sources)

    def paste(self, flavours):
        self._outside(COPY, flavours)
        presses = [("keyDown", CONTROL), ("keyDown", "v"), ("keyUp", "v"), ("keyUp", CONTROL)]
        self._perform("key", [{"type": kind, "value": key} for kind, key in presses])

    def compose(self, text, is_done):
        self._outside(COMPOSE, text, is_done)

    def downloaded(self, name):
        """Firefox makes an empty file at once, and replaces it when it has the whole."""
        file = self._downloads / name
        wait_until(lambda: file.exists() and file.stat().st_size, f"{name} was not saved")
        return file

    def _outside(self, script, *arguments):
        self.send("Marionette:SetContext", value="chrome")
        self.send("WebDriver:ExecuteScript", script=script, args=arguments)
        self.send("Marionette:SetContext", value="content")


@contextmanager
def launched(program, profile):
    port = free_port()
    preferences = {
        "marionette.port": port,
        "browser.download.folderList": 2,  # The folder that the next one names.
        "browser.download.dir": str(profile),
        "browser.download.alwaysOpenPanel": False,
    }
    (profile / "user.js").write_text(
        "\n".join(f'user_pref("{key}", {json.dumps(value)});' for key, value in preferences.items())
    )
    flags = ["--headless", "--marionette", "--remote-allow-system-access", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, *flags, "--window-size=1366,860"], **quiet) as process:
        try:
            with _connected(port, process) as connection, connection.makefile("rwb") as stream:
                yield Firefox(stream, profile)
        finally:
            process.terminate()


def _connected(port, process):
    while process.poll() is None:
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=120)
        except ConnectionRefusedError:
            time.sleep(0.1)
    raise RuntimeError("Firefox did not start")
