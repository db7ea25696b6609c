"""Installs convscope in each way that needs only Python, with no Node.js on the path, and uses it.

It works on a clone, and so on what is committed. Docker and the Windows steps are not run.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

CI = Path(__file__).resolve().parent
TOOLS = ("make", "git", "find", "touch", "sh", "uname")


def run(*command, cwd, **settings):
    subprocess.run(command, cwd=cwd, env=os.environ | settings, check=True)


def script_from_make_run(clone):
    """Explore's script, as `make run` serves it."""
    command = ["make", "--silent", "run", "ARGS=--port 0"]
    with subprocess.Popen(
        command, cwd=clone, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as make:
        try:
            addresses = (re.search(r"http://127\S+", line) for line in make.stdout)
            with httpx.Client(
                base_url=next(filter(None, addresses))[0], trust_env=False, timeout=60
            ) as client:
                path = re.search(r'"(static/\w+/explore\.js)"', client.get("").text)[1]
                return client.get(path).raise_for_status().text
        finally:
            os.killpg(make.pid, signal.SIGTERM)


def check_all(scratch, no_registry):
    clone = scratch / "clone"
    python = clone / ".venv/bin/python"
    pip = (python, "-m", "pip", "--quiet")

    def check(title, *install, **settings):
        print(f"== {title}", flush=True)
        run(*pip, "install", *install, cwd=scratch, **settings)
        run(python, CI / "installed.py", clone, cwd=scratch)

    print("== make run, and again after a change", flush=True)
    run("git", "clone", "--quiet", CI.parent, clone, cwd=scratch)
    assert "a change" not in script_from_make_run(clone)
    main = clone / "static/pages/explore/main.ts"
    main.write_text(main.read_text() + 'console.log("a change");\n')
    assert "a change" in script_from_make_run(clone)
    run("git", "checkout", "--quiet", ".", cwd=clone)

    print("== Without the npm registry", flush=True)
    shutil.rmtree(clone / "static/node_modules")
    command = [python, "hatch_build.py"]
    failed = subprocess.run(
        command, cwd=clone, env=os.environ | no_registry, capture_output=True, text=True
    )
    assert failed.returncode
    assert "install convscope's wheel" in failed.stderr, failed.stderr

    run(sys.executable, "-m", "build", "--outdir", scratch / "dist", cwd=clone)
    (wheel,), (sdist,) = (list(scratch.glob(f"dist/*.{end}")) for end in ("whl", "gz"))
    anew = ("--force-reinstall", "--no-deps")
    check("The wheel", *anew, wheel, **no_registry)
    check("The sdist", *anew, sdist, **no_registry)
    check("A git URL", *anew, f"git+{clone.as_uri()}")
    lowest = scratch / "lowest.txt"
    lowest.write_bytes(subprocess.check_output([python, CI / "lowest.py"]))
    check("The lowest declared versions of all but torch", "--requirement", lowest)


with tempfile.TemporaryDirectory() as folder, socket.socket() as deaf:
    tools = Path(folder, "tools")
    tools.mkdir()
    for tool in TOOLS:
        (tools / tool).symlink_to(shutil.which(tool))
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    os.environ["PATH"] = str(tools)
    deaf.bind(("127.0.0.1", 0))  # It does not listen, so it refuses every connection.
    registry = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
    check_all(Path(folder), {"NPM_CONFIG_REGISTRY": registry, "DENO_DIR": f"{folder}/deno"})
