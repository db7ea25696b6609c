"""The page's engine in Node, on one thread, beside its peers.

Needs `npm ci`, and `convscope pull mobilenet`. Name one of its parts to run that alone.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from benchmarks.harness import NODE, ROOT
from convscope.web.pages.networks import digits_file, network_file, training_file
from convscope.zoo import architectures, imagenet
from convscope.zoo.model import Model
from convscope.zoo.stored import built_in


def in_node(script: str, *files: bytes, given: object = None) -> Any:
    """The script gets the files' paths as arguments, reads `given`, and prints its results."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(index)) for index in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_bytes(content)
        command = [NODE, ROOT / "benchmarks" / script, *paths]
        return json.loads(subprocess.check_output(command, input=json.dumps(given).encode()))


def report(title: str, found: Any, multiply_adds: int) -> None:
    """Times are for one example."""
    print(title)
    ours = found["times"]["convscope"]
    for name, times in found["times"].items():
        ratios = np.divide(times, ours)
        print(
            f"  {name:22}{np.median(times):7.3f} ms, {np.median(ratios):4.1f} times ours "
            f"(rounds: {ratios.min():.1f}–{ratios.max():.1f})"
        )
    share = multiply_adds / min(ours) / found["peak"]
    print(
        f"  {share:.0%} of the product's peak of {found['peak'] / 1e6:.1f} G multiply-adds a second"
    )
    shares = found["shares"] | {"the rest": 1 - sum(found["shares"].values())}
    ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    print("  " + ", ".join(f"{kind} {shares[kind]:.0%}" for kind in ranked))


def forwards(script: str, model: Model, layer: str, *files: bytes) -> None:
    """Each engine must give PyTorch's values for that layer."""
    fitted = model.fit_sample(next(iter(model.held.values())))
    expected = model.read(fitted).values[layer]
    pixels = fitted.tensor.ravel().tolist()
    found = in_node(script, network_file(model).content, *files, given=pixels)
    for answer in found["answers"].values():
        np.testing.assert_allclose(answer, expected, rtol=0, atol=1e-4 * np.abs(expected).max())
    report(f"{model.title}, forwards", found, model.network().multiply_adds)


def lenet() -> None:
    forwards("forward.js", built_in("lenet"), "softmax")


def mobilenet() -> None:
    model = imagenet.MODELS["mobilenet"].load()
    network, example = model.network(), torch.zeros(1, *model.input_spec.shape)
    exported = torch.onnx.export(network.module, (example,), dynamo=True, verbose=False)
    assert exported
    assert network.logits
    forwards("mobilenet.js", model, network.logits, exported.model_proto.SerializeToString())


def in_pytorch(rounds: int = 9, steps: int = 100) -> list[float]:
    """Milliseconds an example, with Adam and batches of 32, but with no augmentation."""
    torch.set_num_threads(1)
    module = architectures.lenet()
    optimiser = torch.optim.Adam(module.parameters())
    pixels, labels = torch.rand(32, 1, 32, 32), torch.randint(10, (32,))
    times = []
    for _round in range(rounds):
        start = time.perf_counter()
        for _step in range(steps):
            optimiser.zero_grad()
            functional.cross_entropy(module(pixels), labels).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        times.append(1000 * (time.perf_counter() - start) / steps / len(pixels))
    return times


def training() -> None:
    """The Train page's default run."""
    pytorch = in_pytorch()
    found = in_node("training.js", training_file().content, digits_file().content)
    found["times"]["PyTorch, just before"] = pytorch
    # Backwards, a layer takes twice its products, but the first needs no gradient of its input.
    network = built_in("lenet").network()
    first = network.convolutions[0].multiply_adds or 0
    report("LeNet, in training", found, 3 * network.multiply_adds - first)
    for seed, marks in enumerate(found["accuracies"]):
        accuracies = (f"{accuracy:.1%} after {seen:,}" for seen, accuracy in marks)
        print(f"  Seed {seed}:", ", ".join(accuracies))


if __name__ == "__main__":
    for part in (lenet, mobilenet, training):
        if sys.argv[1:] in ([], [part.__name__]):
            part()
