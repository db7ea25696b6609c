"""Opening a 100 MB network from each kind of file, against the same network from a script."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

import torch
from torch import nn

from benchmarks.harness import serving

SHAPE = (3, 128, 128)
TURNS = 5


def network() -> nn.Module:
    """As students build them: nearly all of its weights are in one dense layer."""
    return nn.Sequential(
        *(nn.Conv2d(3, 32, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Conv2d(32, 64, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)),
        *(nn.Flatten(), nn.Linear(65_536, 384), nn.ReLU(), nn.Linear(384, 10)),
    )


def write_files(folder: Path) -> None:
    os.environ["KERAS_BACKEND"] = "torch"
    import keras

    layers, module = keras.layers, network().eval()
    torch.save(module.state_dict(), folder / "net.pt")
    torch.onnx.export(module, (torch.rand(1, *SHAPE),), folder / "net.onnx", external_data=False)
    model = keras.Sequential(
        [
            keras.Input((*SHAPE[1:], 3)),
            *(layers.Conv2D(32, 3, padding="same", activation="relu"), layers.MaxPooling2D()),
            *(layers.Conv2D(64, 3, padding="same", activation="relu"), layers.MaxPooling2D()),
            *(layers.Flatten(), layers.Dense(384, activation="relu"), layers.Dense(10)),
        ]
    )
    model.save(folder / "net.keras")
    model.save(folder / "net.h5")


def start(*arguments: str) -> tuple[float, float]:
    """The seconds until the server answers, and its peak memory by then, in MB."""
    began = time.perf_counter()
    with serving(("convscope", "serve", *arguments)) as server:
        seconds = time.perf_counter() - began
        status = Path(f"/proc/{server.pid}/status").read_text("utf-8")
        return seconds, int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        write_files(folder := Path(name))
        script = ("--model", "benchmarks.files:network", "--input-shape", "3,128,128")
        ways = {
            "no model": (),
            "net.pt": (*script, "--weights", f"{folder}/net.pt", "--pixels", "0..1"),
            **{
                file: (f"{folder}/{file}", "--pixels", "0..1")
                for file in ("net.keras", "net.h5", "net.onnx")
            },
        }
        turns = [{way: start(*given) for way, given in ways.items()} for _ in range(TURNS)]
        seconds, peak = ({way: median(t[way][i] for t in turns) for way in ways} for i in (0, 1))
        for file in list(ways)[1:]:
            size, added = (folder / file).stat().st_size / 1e6, peak[file] - peak["no model"]
            print(
                f"{file}, {size:.0f} MB: ready in {seconds[file]:.1f} s "
                f"({seconds[file] / seconds['net.pt']:.2f}× the script), "
                f"{added:.0f} MB more than with no model ({added / size:.1f}× its size)"
            )


if __name__ == "__main__":
    main()
