"""How soon each control of the experiments answers, and when longer work first shows progress."""

import time
from dataclasses import dataclass

import numpy as np

from benchmarks.devtools import Tab, new_tab
from benchmarks.harness import serving

PRESSES = 10

# `answer` is the event that ends the wait, and `finished` says when all that follows has ended too.
# A message posted from an animation frame arrives once that frame has been laid out and painted.
TIME = """async (act, answer, finished) => {
  const painted = () => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    requestAnimationFrame(() => port2.postMessage(0));
  });
  const until = (holds) => new Promise((resolve) => {
    const look = () => holds() && (watcher.disconnect(), resolve(performance.now() - start));
    const watcher = new MutationObserver(look);
    watcher.observe(document.body, { subtree: true, attributes: true });
    look();
  });
  const answered = answer && new Promise((go) => addEventListener(answer, go, { once: true }));
  const start = performance.now();
  act();
  const isDone = () => !document.querySelector(finished);
  const isRunning = () => document.querySelector(".progress-task[data-state=running]");
  const sign = until(() => isDone() || isRunning());
  const end = until(isDone);
  await answered;
  await painted();
  return [performance.now() - start, await sign, await end];
}"""


@dataclass(frozen=True)
class Control:
    name: str
    address: str
    act: str
    """A script, in which `i` counts the presses."""

    answer: str
    busy: str = ".topic [aria-busy=true]"
    undo: str = ""


def _set(selector: str, value: str, event: str = "input") -> str:
    return (
        f"Object.assign(document.querySelector('{selector}'), {{value: {value}}})"
        f".dispatchEvent(new Event('{event}', {{bubbles: true}}))"
    )


_MOVE, _FILTER = "experiments?topic=move", "#show=filter&layer={}&v=1"
_LAYERS = {"mlp": "fc1", "lenet": "conv1", "resnet-mini": "conv1"}
CONTROLS = [
    Control("Move it: shift", _MOVE, _set("#dx", "i % 7 + 1"), "moved"),
    Control("Move it: turn", _MOVE, _set("#rotate", "5 * i + 5"), "moved"),
    *(
        Control(
            f"Break it: switch, {model}",
            f"?model={model}{_FILTER.format(layer)}",
            "document.querySelector('#switch-off').click()",
            "painted",
            "#accuracy[aria-busy=true]",
            "document.querySelector('#reset').click()",
        )
        for model, layer in _LAYERS.items()
    ),
    *(
        Control(
            f"Why: another class, {model}",
            f"experiments?topic=why&model={model}",
            _set("#versus", "4 + i % 6", "change"),
            "explained",
        )
        for model in _LAYERS
    ),
    Control(
        "Watch it learn: scrub", "experiments?topic=train", _set("#snapshot", "i % 11"), "scrubbed"
    ),
    Control(
        "Go deeper: batch norm",
        "experiments?topic=deeper",
        "document.querySelector('[name=norm]:not(:checked)').click()",
        "",
    ),
]


def measure(tab: Tab, url: str, control: Control) -> np.ndarray:
    tab.call("Page.navigate", url="about:blank")
    tab.call("Page.navigate", url=url + control.address)
    tab.wait_for("#prediction:not(:empty)")
    time.sleep(4)
    times = []
    for i in range(PRESSES):
        arguments = (
            f"() => {{ const i = {i}; {control.act} }}, '{control.answer}', '{control.busy}'"
        )
        times.append(tab.evaluate(f"({TIME})({arguments})"))
        tab.evaluate(control.undo)
        time.sleep(0.3)
    return np.array(times)


def main() -> None:
    print(f"Milliseconds, over {PRESSES} presses")
    print(f"{'':32}{'answer':>8}{'slowest':>9}{'bar or end':>12}{'end':>7}")
    with serving() as server, new_tab(1280, 720, "--disable-gpu") as tab:
        for control in CONTROLS:
            answers, signs, ends = measure(tab, server.url, control).T
            print(
                f"{control.name:32}{np.median(answers):8.0f}{answers.max():9.0f}"
                f"{np.median(signs):12.0f}{np.median(ends):7.0f}"
            )


if __name__ == "__main__":
    main()
