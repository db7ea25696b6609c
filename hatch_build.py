"""Builds the pages, with esbuild. Deno runs it, and comes from PyPI, so no Node.js is needed.

The package's build calls the hook. `python hatch_build.py [--watch]` builds them alone.
"""

import os
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
DENO = "deno>=2.9,<3"
IS_SDIST = (ROOT / "PKG-INFO").is_file()
"""An sdist carries the built pages."""

NO_REGISTRY = """convscope's pages could not be built, because their libraries did not install.
They come from the npm registry, which this computer may be unable to reach.
Name a mirror in NPM_CONFIG_REGISTRY, or install convscope's wheel, which holds the built pages.
`python -m build` makes the wheel on any computer that reaches the registry."""


def deno(*arguments: str) -> bool:
    """Whether it succeeded."""
    # A school's proxy may sign with a certificate that only the system knows.
    settings = {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_NO_UPDATE_CHECK": "1"}
    # The package's own finder looks only in the target environment, and not in pip's for the build.
    (program,) = (
        file.locate() for file in files("deno") or [] if file.name in ("deno", "deno.exe")
    )
    command = [str(program), *arguments]
    return not subprocess.call(command, cwd=ROOT / "static", env=settings | dict(os.environ))


def build_pages(*options: str) -> None:
    if not deno("install", "--frozen", "--quiet"):
        sys.exit(NO_REGISTRY)
    if not deno("run", "--allow-all", "build.js", *options):
        sys.exit("convscope's pages could not be built. The errors are above.")


class PagesHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return [] if IS_SDIST else [DENO]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not IS_SDIST:
            build_pages()


if __name__ == "__main__":
    build_pages(*sys.argv[1:])
