"""Runs the page's modules in Node, which comes with Playwright."""

import json
import subprocess

from benchmarks.harness import NODE, ROOT


def in_node(program, given):
    """The JSON that `program` prints. It runs in `static`, and can read the JSON `given`."""
    start = 'const given = JSON.parse((await import("node:fs")).readFileSync(0, "utf8"));'
    command = [NODE, "--input-type=module", "--eval", start + program]
    output = subprocess.check_output(command, input=json.dumps(given).encode(), cwd=ROOT / "static")
    return json.loads(output)
