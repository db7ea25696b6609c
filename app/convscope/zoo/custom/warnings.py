"""What looks like a mistake in a user's model, though it can be shown."""

from collections.abc import Iterator

from convscope.errors import listed
from convscope.network.graph import VECTOR
from convscope.zoo.model import Model


class RangeNote(str):
    """On how pictures are normalised, which does not concern a tensor that is used as it is."""


def warnings_about(model: Model) -> Iterator[str]:
    network, spec = model.network(), model.input_spec
    if model.run and not model.steps:
        yield f"waiting for training to save a numbered checkpoint in {model.run.folder}."
    if network.input.signed and not spec.is_signed:
        given = "data" if model.data and model.data.origin == "data" else "example_input"
        yield RangeNote(
            f"{given} looks normalised; pass mean= and std=, "
            "so that drawings and photos are normalised too."
        )
    elif spec.source == "assumed":
        others = " or ".join(", ".join(spec.ranges[1:]).rsplit(", ", 1))
        yield RangeNote(
            f"pixels are assumed to be 0..1. If the model was trained on {others}, its answers "
            "are wrong; give the right range with --pixels."
        )
    if spec.source == "file" and spec.range:
        yield RangeNote(f"pixels are taken as {spec.range}, as the model's file shows.")
    yield from filter(None, [*model.data.notes, model.data.range_note]) if model.data else ()
    if model.data and model.data.is_resized:
        yield (
            "the pictures are resized to the input. If training did that another way, the figures "
            "will differ; convscope.show(model, data=dataset) takes your own transform."
        )
    if model.outputs:
        sizes = listed(f"{name} ({size:,} values)" for name, size in model.outputs.items())
        yield f"of the outputs {sizes}, this shows {model.output}; --output chooses another."
    if max(spec.mean) > 1:
        yield "mean and std apply to values from 0 to 1; divide yours by 255 if they are for 0–255."
    for layer in network.layers.values():
        if "dropout" in (layer.function or ""):
            yield (
                f"{layer.name} stays on in evaluation, so every run differs; "
                "give it training=self.training."
            )
        if "softmax" in (layer.function or "") and layer.axes == VECTOR and not layer.reads_logits:
            yield f"{layer.name} runs along the batch, not the classes; give it dim=1."
