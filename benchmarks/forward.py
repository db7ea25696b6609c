"""LeNet's forward pass in Node: the page's engine beside ConvNetJS and TensorFlow.js.

Needs `npm ci`.
"""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import NODE, ROOT
from convscope.web.pages.networks import network_file
from convscope.zoo.stored import built_in


def main() -> None:
    model = built_in("lenet")
    fitted = model.fit_sample(model.samples["mnist-0"])
    expected = model.read(fitted).values["softmax"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "lenet.safetensors")
        file.write_bytes(network_file(model).content)
        pixels = json.dumps(fitted.tensor.ravel().tolist()).encode()
        output = subprocess.check_output([NODE, ROOT / "benchmarks/forward.js", file], input=pixels)
    results = json.loads(output)
    for name, result in results.items():
        np.testing.assert_allclose(result["probabilities"], expected, rtol=1e-3)
        ratios = np.divide(result["times"], results["convscope"]["times"])
        print(
            f"{name:20}{np.median(result['times']):5.2f} ms, {np.median(ratios):.1f}× as long "
            f"(rounds: {ratios.min():.1f}–{ratios.max():.1f})"
        )


if __name__ == "__main__":
    main()
