"""The 3D view's frame time while it turns, beside the baseline's flat sheets."""

import time

import numpy as np

from benchmarks.devtools import SOFTWARE, Tab, new_tab
from benchmarks.harness import serving, serving_baseline

ROUNDS, FRAMES = 5, 40

RENDERER = """(() => {
  const gl = document.createElement("canvas").getContext("webgl2");
  return gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
})()"""

# A key turns the camera once a frame. Reading a pixel back waits until the frame has been drawn.
TURN = """async (frames) => {
  const canvas = document.querySelector("#space canvas");
  const gl = canvas.getContext("webgl2");
  const finish = () => gl
    ? gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
    : canvas.getContext("2d").getImageData(0, 0, 1, 1);
  const times = [];
  for (let i = 0; i < frames; i++) {
    const start = new Promise((done) => requestAnimationFrame(() => done(performance.now())));
    const key = i % 20 < 10 ? "d" : "a";
    cursor.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    await new Promise(requestAnimationFrame);
    const scripted = performance.now();
    finish();
    times.push([scripted - await start, performance.now() - await start]);
  }
  return times;
}"""


def measure(tab: Tab, url: str) -> np.ndarray:
    """For each frame, the milliseconds of its scripts, and until it has been drawn."""
    tab.call("Page.navigate", url="about:blank")
    tab.call("Page.navigate", url=url)
    tab.wait_for("[data-testid=prediction]:not(:empty)")
    time.sleep(3)
    return np.array(tab.evaluate(f"({TURN})({FRAMES})"))


def main() -> None:
    with serving() as ours, serving_baseline() as old, new_tab(1280, 720, SOFTWARE) as tab:
        print("Drawn by", tab.evaluate(RENDERER))
        urls = {
            "the baseline, 14 layers": f"{old.url}#view=3d&v=1",
            "WebGL2, 9 layers": f"{ours.url}#view=3d&v=1",
            "WebGL2, 14 layers": f"{ours.url}#view=3d&hide=.&v=1",
        }
        rounds = [[measure(tab, url) for url in urls.values()] for _ in range(ROUNDS)]
        medians = [np.median(np.concatenate(one), axis=0) for one in zip(*rounds, strict=True)]
        for name, (script, drawn) in zip(urls, medians, strict=True):
            ratios = script / medians[0][0], drawn / medians[0][1]
            print(f"{name:24} scripts {script:5.1f} ms, drawn {drawn:5.1f} ms;", end=" ")
            print("{:.2f} and {:.2f} of the baseline's".format(*ratios))


if __name__ == "__main__":
    main()
