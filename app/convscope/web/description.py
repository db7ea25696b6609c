"""A model as a graph of layers, as the API and the page's engine are told of it."""

from convscope.experiments.survey import digits_of
from convscope.network import wiring
from convscope.network.capture import Network
from convscope.network.graph import Layer
from convscope.web.schemas.network import ModelDescription
from convscope.zoo.model import Model


def describe(model: Model, network: Network) -> ModelDescription:
    return ModelDescription(
        id=model.id,
        title=model.title,
        classes=list(model.classes),
        parameters=network.parameters,
        trained=model.trained,
        reads_digits=bool(digits_of(model)),
        fit=model.input_spec.fit,
        mean=list(model.input_spec.mean),
        std=list(model.input_spec.std),
        bgr=model.input_spec.bgr or None,
        range=model.input_spec.range,
        range_source=model.input_spec.source,
        invert=model.input_spec.invert,
        transpose=model.input_spec.transpose,
        outputs=model.outputs or None,
        output=model.output,
        logits=network.logits if model.classes else None,
        independent=network.ending.is_independent or None,
        multi_label=network.is_multi_label or None,
        steps=model.steps,
        data=len(model.data) if model.data else None,
        labelled=model.data.has_labels if model.data else None,
        mask_classes=list(model.mask_classes) if model.mask_classes else None,
        layers=[_describe_layer(model, network, layer) for layer in network.layers.values()],
    )


def _describe_layer(model: Model, network: Network, layer: Layer) -> dict[str, object]:
    return layer.model_dump() | {
        "receptive_field": layer.receptive_field or wiring.middle_field(network.layers, layer),
        "typical_peak": model.typical_peaks[layer.name],
        "weight_peak": network.weight_peaks.get(layer.name),
        "shared": layer.name in network.sharing_layers or None,
        "per_class": layer.name in network.class_layers or None,
    }
