"""Ending a process whose parent was killed, and so could not end it."""

import os
import signal
import threading
import time


def end_with(parent: int) -> None:
    """`parent` is a process id. An orphan is given another parent."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.name == "posix":
        threading.Thread(target=watch, name="convscope-parent", daemon=True).start()
