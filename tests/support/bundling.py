"""Gives a page some of the source's modules, so that a test can use a component on its own."""

import subprocess
from functools import cache

from benchmarks.harness import NODE, ROOT

BUNDLE = """const { buildSync } = await import("esbuild");
const contents = process.argv.slice(1).map((name) => `export * from "./${name}";`).join("");
const options = { bundle: true, globalName: "modules", write: false };
const { outputFiles } = buildSync({ stdin: { contents, resolveDir: "." }, ...options });
console.log(outputFiles[0].text);"""


@cache
def bundled(*names):
    command = [NODE, "--input-type=module", "--eval", BUNDLE, *names]
    return subprocess.check_output(command, cwd=ROOT / "static", encoding="utf-8")


def with_modules(page, *names):
    """Their exports are then in the page's `modules`. Names are paths within `static`."""
    page.evaluate(f"() => {{ {bundled(*names)}; Object.assign(window, {{ modules }}) }}")
