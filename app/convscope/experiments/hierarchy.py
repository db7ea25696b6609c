"""One picture of the preferred inputs of ResNet-18's filters, from its first stage to its last."""

import io
from collections import deque

from PIL import Image
from rich.progress import Progress

from convscope.experiments.preferred import ascent
from convscope.pictures.photo import levels
from convscope.wording import _
from convscope.zoo.model import Model

TILE = 128
FILTERS: dict[str, dict[int, str]] = {
    "conv1": dict.fromkeys((0, 32, 38, 44, 30, 24), ""),
    "layer2.0.add1": dict.fromkeys((0, 3, 6, 9, 12, 5), ""),
    "layer3.1.add1": dict.fromkeys((1, 14, 17, 32, 33, 40), ""),
    "fc": {
        366: _("gorilla"),
        327: _("starfish"),
        207: _("retriever"),
        323: _("butterfly"),
        949: _("strawberry"),
        497: _("church"),
    },
}
"""A row for each layer, with the name of each class. They were chosen for their clear patterns."""


def picture(model: Model, progress: Progress) -> bytes:
    """In the WebP format."""
    network = model.network()
    whole = Image.new("RGB", (len(FILTERS["fc"]) * TILE, len(FILTERS) * TILE))
    for row, (name, filters) in enumerate(FILTERS.items()):
        for column, index in enumerate(progress.track(filters, description=name)):
            (last,) = deque(ascent(network, model.input_spec, network.layers[name], index, 0), 1)
            tile = Image.fromarray(levels(last.picture)).resize((TILE, TILE))
            whole.paste(tile, (column * TILE, row * TILE))
    file = io.BytesIO()
    whole.save(file, "WEBP", quality=50)
    return file.getvalue()
