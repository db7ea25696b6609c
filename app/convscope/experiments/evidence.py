"""A map of the evidence in an input, by any method, with the settings that suit the model."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from convscope import limits
from convscope.arrays import Floats
from convscope.jobs import Job
from convscope.network import attribution
from convscope.network.capture import Network
from convscope.zoo.model import Model

Method: TypeAlias = Literal["gradcam", "integrated-gradients", "occlusion", "rollout"]

NEGLIGIBLE = 1e-6
"""A map with nothing above this holds only rounding errors."""


@dataclass(frozen=True)
class Evidence:
    values: Floats
    """Rows × columns of the input."""
    details: dict[str, object]
    """The settings that were used."""


def evidence_for(
    model: Model,
    network: Network,
    tensor: Floats,
    mix: Floats,
    method: Method,
    *,
    layer: str | None = None,
    aligned: bool = False,
    ground: Floats | None = None,
    points: int | None = None,
    size: int | None = None,
    stride: int | None = None,
) -> Job[Evidence]:
    """`ground` is the baseline, or what fills a square: by default, zero."""
    ground = np.zeros((1, 1, 1), np.float32) if ground is None else ground
    affordable = max(1, limits.WORK // network.cost)
    match method:
        case "gradcam":
            weighed = (
                attribution.last_activation(network) if layer is None else network.layer(layer)
            )
            values = attribution.grad_cam(network, tensor, mix, weighed, aligned)
            return Evidence(values, {"layer": weighed.name})
        case "rollout":
            return Evidence(attribution.rollout(network, tensor), {})
        case "integrated-gradients":
            baseline = np.broadcast_to(ground, tensor.shape)
            rounds = 1 if points or model.is_heavy else 3
            points = points or (min(64, affordable) if model.is_heavy else 128)
            values, points = yield from attribution.integrated_gradients(
                network, tensor, mix, baseline, points, rounds
            )
            start = attribution.score(network, baseline, mix)
            return Evidence(values, {"points": points, "baseline_score": start})
        case "occlusion":
            size = size or math.ceil(max(tensor.shape[1:]) / (5 if model.is_heavy else 8))
            # Squares that overlap by half take 81 runs, and those that do not, 25.
            stride = stride or (math.ceil(size / 2) if affordable >= 81 else size)
            values = yield from attribution.occlusion(network, tensor, mix, ground, size, stride)
            return Evidence(values, {"size": size, "stride": stride})
