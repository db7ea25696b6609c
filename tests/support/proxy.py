"""The shipped nginx configuration, in a real nginx on loopback."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

from benchmarks.harness import ROOT, Server, free_port, is_healthy

SHIPPED = (ROOT / "deploy/nginx.conf").read_text("utf-8")
KINDS = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def proxying(folder, servers, prefix=""):
    """Only the addresses differ from those under Compose."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("THE PROXY'S TESTS DID NOT RUN: nginx is not installed")
    port = free_port()
    line = next(line for line in SHIPPED.splitlines() if "server app:8000" in line)
    lines = "\n".join(line.replace("app:8000 resolve", f"127.0.0.1:{one.port}") for one in servers)
    site = SHIPPED.replace(line, lines).replace("listen 80;", f"listen 127.0.0.1:{port};")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in KINDS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ {paths}\n{site.replace('${URL_PREFIX}', prefix)} }}"
    )
    command = [nginx, "-p", folder, "-e", folder / "log", "-c", folder / "nginx.conf"]
    with subprocess.Popen(command) as process:
        try:
            proxy = Server(port, process.pid, prefix)
            while not is_healthy(proxy):
                assert process.poll() is None, (folder / "log").read_text()
                time.sleep(0.05)
            yield proxy
        finally:
            process.terminate()
