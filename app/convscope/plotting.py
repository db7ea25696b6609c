"""Arrays and figures of any model, with no server. torch and matplotlib load at the first call."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Unpack, get_args

import numpy as np

from convscope.arrays import Floats
from convscope.client import Input
from convscope.errors import InvalidInput, quoted
from convscope.jobs import finish
from convscope.options import Options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def activations(
    model: Any,
    input: Input,
    layers: str | Iterable[str] | None = None,
    *,
    example_input: Any = None,
    **options: Unpack[Options],
) -> dict[str, Floats]:
    """The values of `layers`, by default all, by name and in the order in which they run.

    `model` is a torch module, a Keras model, the path of a Keras or ONNX file, or an id such as
    "lenet". A copy of it runs, on the CPU and in evaluation mode.
    `input` is a tensor, which is used as it is; or a picture in any form that `Client` takes, which
    is fitted to the model. A torch module may then need an `example_input`, to tell its size.
    The other keywords, such as `classes` and `pixels`, are those of `convscope.show`.
    """
    from convscope.plots.arguments import called_from_python, layer_names, subject_of

    with called_from_python():
        subject = subject_of(model, input, example_input, options)
        names = layer_names(subject.network, layers)
        values = subject.network.capture(subject.tensor, names)
        return {name: np.array(values[name]) for name in names or values}


def plot_maps(
    model: Any,
    input: Input,
    layers: str | Iterable[str] | None = None,
    *,
    example_input: Any = None,
    **options: Unpack[Options],
) -> "Figure":
    """The input, the answer, and the feature maps of `layers`: by default, of the main ones.

    The fewer layers you name, the more maps each shows. The arguments are those of `activations`.
    """
    from convscope.plots.arguments import called_from_python, layer_names, subject_of
    from convscope.plots.maps import maps_figure
    from convscope.plots.showing import shown

    with called_from_python():
        subject = subject_of(model, input, example_input, options)
        names = layer_names(subject.network, layers)
        return shown(maps_figure(subject.model, subject.network, subject.tensor, names))


def plot_filters(
    model: Any,
    layer: str | None = None,
    *,
    data: Any = None,
    example_input: Any = None,
    **options: Unpack[Options],
) -> "Figure":
    """The filters of `layer`, by default the first learned one, with the dead ones marked.

    A filter is dead if its weights are near zero, or if it never fires on `data`, which is as for
    `plot_mistakes`. Without that, the built-in samples are tried.
    The other arguments are those of `activations`.
    """
    from convscope.plots.arguments import called_from_python, model_for_filters
    from convscope.plots.filters import filters_figure, module_filters_figure
    from convscope.plots.showing import shown

    with called_from_python():
        opened = model_for_filters(model, example_input, data, options)
        return shown(
            filters_figure(opened, layer) if opened else module_filters_figure(model, layer)
        )


def plot_attribution(
    model: Any,
    input: Input,
    target: int | str | None = None,
    method: str = "gradcam",
    *,
    layer: str | None = None,
    example_input: Any = None,
    **options: Unpack[Options],
) -> "Figure":
    """The evidence for the class `target`, an index or a name, over the picture.

    `target` is by default the model's answer. `method` is "gradcam", "integrated-gradients",
    "occlusion" or "rollout". Grad-CAM weighs `layer`, by default the last convolution.
    The other arguments are those of `activations`.
    """
    from convscope.experiments.evidence import Method, evidence_for
    from convscope.network.ending import probabilities
    from convscope.plots.arguments import called_from_python, class_of, subject_of
    from convscope.plots.evidence import evidence_figure
    from convscope.plots.showing import shown

    known = next((one for one in get_args(Method) if one == method), None)
    if known is None:
        methods = ", ".join(get_args(Method))
        raise InvalidInput(f"method must be one of {methods}, not {quoted(method)}.")
    if layer is not None and (method != "gradcam" or not isinstance(layer, str)):
        raise InvalidInput('layer must be one layer\'s name, and belongs to method="gradcam".')
    with called_from_python():
        subject = subject_of(model, input, example_input, options)
        opened, network, tensor = subject.model, subject.network, subject.tensor
        opened.require_classes()
        output = network.capture(tensor, [network.output.name])[network.output.name]
        index = int(probabilities(output).argmax()) if target is None else class_of(opened, target)
        mix = np.zeros(len(opened.classes), np.float32)
        mix[index] = 1
        evidence = finish(evidence_for(opened, network, tensor, mix, known, layer=layer))
        return shown(evidence_figure(opened, tensor, output, index, method, evidence))


def plot_mistakes(
    model: Any, data: Any, *, example_input: Any = None, **options: Unpack[Options]
) -> "Figure":
    """The confusion matrix on `data`, and the mistakes of which the model is surest.

    `data` is a Dataset or DataLoader of (input, label), a pair (x, y), a folder or a CSV file.
    The other arguments are those of `activations`.
    """
    from convscope.plots.arguments import called_from_python, model_for_pictures
    from convscope.plots.mistakes import mistakes_figure
    from convscope.plots.showing import shown

    if data is None:
        raise InvalidInput(
            "data must be labelled pictures, such as a Dataset or a folder, not None."
        )
    with called_from_python():
        return shown(mistakes_figure(model_for_pictures(model, example_input, data, options)))
