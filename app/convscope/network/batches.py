"""Every layer's values for several inputs at once, which is far quicker for a small network."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from convscope.arrays import Floats
from convscope.errors import InvalidInput
from convscope.network.capture import Network, running
from convscope.network.replay import replay
from convscope.network.scoring import MOST_AT_ONCE, PIECE_COST
from convscope.network.tracing import Step, as_array

_keeps_inputs_apart: WeakKeyDictionary[nn.Module, bool] = WeakKeyDictionary()


def batch_size(network: Network) -> int:
    """1, unless each layer of a batch holds what its inputs give alone, and in their order."""
    size = min(MOST_AT_ONCE, 4 * PIECE_COST // network.cost)
    if size > 1 and network.module not in _keeps_inputs_apart:
        _keeps_inputs_apart[network.module] = _batch_matches_singles(network.with_substitutes({}))
    return size if size > 1 and _keeps_inputs_apart[network.module] else 1


def capture_batch(network: Network, inputs: Floats, names: Collection[str]) -> dict[str, Floats]:
    """Of those layers and the output, with a batch axis. There may be `batch_size` inputs."""
    output, last = network.output, network.steps[-1].layer
    if len(inputs) == 1:
        values = network.capture(inputs[0], {*names, output.name})
        return {name: array[None] for name, array in values.items()}

    def keep(step: Step, made: Tensor) -> Floats:
        array = as_array(made, (len(inputs), *step.layer.shape))
        return array.copy() if step.is_overwritten else array

    steps = [step for step in network.steps if step.layer.name in names or step.layer is last]
    with running(network), torch.inference_mode():
        kept = replay(network.module, torch.tensor(inputs), network.traced_calls, steps, keep)
    if kept is None:
        raise InvalidInput("The model takes another path for this batch.")
    if output is not last:
        kept[output.name] = network.ending.finished(kept[last.name], output)
    return kept | {network.input.name: inputs}


def _batch_matches_singles(network: Network) -> bool:
    inputs = np.random.default_rng(0).random((3, *network.input.shape), np.float32)
    inputs[1] /= 4
    try:
        together = capture_batch(network, inputs, network.layers)
        return network.calls is not None and all(
            np.allclose(together[name][index], alone, rtol=1e-3, atol=1e-4, equal_nan=True)
            for index, one in enumerate(inputs)
            for name, alone in network.capture(one).items()
        )
    except InvalidInput:
        return False
