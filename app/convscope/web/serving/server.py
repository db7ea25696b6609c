"""Starting uvicorn."""

import gc
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import time
import webbrowser
from pathlib import Path
from typing import Any

import httpx
import uvicorn
from fastapi import FastAPI

from convscope.errors import ConvscopeError, InvalidInput
from convscope.settings import Settings, load
from convscope.web.serving import classroom
from convscope.web.serving.orphans import end_with

_PINNED, _FAULT = "_CONVSCOPE_PINNED", "fault.txt"
OPTIONS: dict[str, Any] = {
    "log_level": "warning",
    "ws": "none",
    "server_header": False,
    "proxy_headers": False,
    "access_log": False,
    "timeout_keep_alive": 75,
    "timeout_graceful_shutdown": 5,
}


def serve(settings: Settings, open_browser: bool) -> None:
    """Serve until interrupted, and say where as soon as the server answers."""
    port = usable_port(settings.host, settings.port)
    os.environ.update(settings.variables())
    if settings.workers == 1 or not (settings.model or settings.models):
        _run(settings, port, open_browser)
        return
    from convscope.web.serving.pinning import following, pin

    with tempfile.TemporaryDirectory(prefix="convscope-") as folder:
        os.environ[_PINNED] = folder
        with following(pin(settings, Path(folder))):
            _run(settings, port, open_browser)
        if (fault := Path(folder, _FAULT)).exists():
            reason = fault.read_text("utf-8")
            raise InvalidInput(f"Stopped, as a new worker would give other answers. {reason}")


def _run(settings: Settings, port: int, open_browser: bool) -> None:
    app = worker_app() if settings.workers == 1 else f"{__name__}:{worker_app.__name__}"
    hosts = [settings.host, *classroom.class_hosts(settings.host)]
    urls = [classroom.url_of(host, port) for host in hosts]
    threading.Thread(target=_announce, args=(urls, open_browser), daemon=True).start()
    uvicorn.run(
        app,
        factory=isinstance(app, str),
        host=settings.host,
        port=port,
        workers=settings.workers,
        timeout_worker_healthcheck=60,  # Importing torch can take long on a cold disk.
        **OPTIONS,
    )


def worker_app() -> FastAPI:
    """The app of a process that does nothing but serve."""
    gc.disable()  # Torch's imports make little garbage, and looking for it slows the start.
    # Imported here, so that a process that only starts workers goes without torch.
    from convscope.network.tuning import tune_for_single_inputs
    from convscope.web.app import create_app
    from convscope.web.serving.pinning import pinned_in
    from convscope.zoo.library import from_settings

    gc.enable()
    tune_for_single_inputs()
    settings = load()
    if parent := multiprocessing.parent_process():
        end_with(parent.pid or 0)
    settings.hosts.append(settings.host.lower())
    if not parent or _PINNED not in os.environ:
        library = from_settings(settings)
    else:
        try:
            library = pinned_in(Path(os.environ[_PINNED]))
        except (ConvscopeError, OSError) as error:
            Path(os.environ[_PINNED], _FAULT).write_text(str(error), "utf-8", "replace")
            os.kill(parent.pid or os.getpid(), signal.SIGTERM)
            sys.exit(1)
    return create_app(library, settings, classroom.is_loopback(settings.host))


def usable_port(host: str, port: int) -> int:
    """Fail before the slow start, not after it. Port 0 becomes a free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise InvalidInput(
            f"Cannot listen on {host}, port {port} ({reason}); choose another --host or --port."
        ) from error


def _announce(urls: list[str], open_browser: bool) -> None:
    url, *for_class = urls
    # The address is plain HTTP, so no certificates need loading.
    with httpx.Client(trust_env=False, verify=False) as client:
        while True:
            try:
                client.get(f"{url}healthz").raise_for_status()
                break
            except httpx.HTTPError:
                time.sleep(0.1)
    print(f"convscope is ready at {url} (Ctrl+C stops it)", flush=True)
    if for_class:
        print(classroom.invitation(for_class), flush=True)
    if open_browser:
        # From the class's address, the links that the page shares work for the class too.
        webbrowser.open(for_class[0] if for_class else url)
