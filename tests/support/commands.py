"""Runs a command in this process, which saves the seconds that importing torch takes."""

import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest.mock import patch

from convscope.cli import main


def run_convscope(*arguments, **variables):
    """With the exit status and the output that a process of its own would have."""
    command = ["convscope", *map(str, arguments)]
    status = 0
    with (
        patch.object(sys, "argv", command),
        patch.object(sys, "excepthook"),  # Typer installs its own.
        patch.dict(os.environ, variables),
        redirect_stdout(io.StringIO()) as stdout,
        redirect_stderr(io.StringIO()) as stderr,
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    if isinstance(status, str):
        print(status, file=stderr)
        status = 1
    return CompletedProcess(command, status, stdout.getvalue(), stderr.getvalue())
