"""LeNet in Node, forwards and in training: the page's engine beside ConvNetJS and TensorFlow.js.

Needs `npm ci`.
"""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import NODE, ROOT
from convscope.web.pages.networks import DataFile, digits_file, network_file, training_file
from convscope.zoo.stored import built_in


def in_node(script: str, *files: DataFile, given: object = None) -> Any:
    """The script gets the files' paths as arguments, reads `given`, and prints its results."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(index)) for index in range(len(files))]
        for path, file in zip(paths, files, strict=True):
            path.write_bytes(file.content)
        command = [NODE, ROOT / "benchmarks" / script, *paths]
        return json.loads(subprocess.check_output(command, input=json.dumps(given).encode()))


def by_round(ratios: np.ndarray) -> str:
    return f"{np.median(ratios):.1f}× (rounds: {ratios.min():.1f}–{ratios.max():.1f})"


def forwards() -> None:
    model = built_in("lenet")
    fitted = model.fit_sample(model.samples["mnist-0"])
    expected = model.read(fitted).values["softmax"]
    results = in_node("forward.js", network_file(model), given=fitted.tensor.ravel().tolist())
    for name, result in results.items():
        np.testing.assert_allclose(result["probabilities"], expected, rtol=1e-3)
        ratios = np.divide(result["times"], results["convscope"]["times"])
        print(f"{name:20}{np.median(result['times']):5.2f} ms a pass, {by_round(ratios)}")


def training() -> None:
    """The Train page's default run."""
    found = in_node("training.js", training_file(), digits_file())
    ours, theirs = np.transpose(found["speeds"])
    print(
        f"Training: {np.median(ours):.0f} examples a second, "
        f"and ConvNetJS {np.median(theirs):.0f}: {by_round(ours / theirs)}"
    )
    for seed, marks in enumerate(found["accuracies"]):
        accuracies = (f"{accuracy:.1%} after {seen:,}" for seen, accuracy in marks)
        print(f"Seed {seed}:", ", ".join(accuracies))


if __name__ == "__main__":
    forwards()
    training()
