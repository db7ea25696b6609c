"""Prints each dependency but torch, pinned to the lowest version that pyproject.toml allows."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
for requirement in project["project"]["dependencies"]:
    if not requirement.startswith("torch"):
        print(requirement.replace(">=", "=="))
