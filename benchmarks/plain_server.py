"""The activations route as FastAPI's tutorial would have it: return a dict of nested lists.

It shares convscope's input path, capture and torch settings, so that only the web layer
differs.
"""

from dataclasses import asdict

from fastapi import FastAPI

from convscope.network.tuning import tune_for_single_inputs
from convscope.zoo.inputs import NetworkInput
from convscope.zoo.stored import built_in

tune_for_single_inputs()
app = FastAPI()
model = built_in("lenet")


@app.get("/healthz")
def health() -> str:
    return "ok"


@app.post("/api/v1/models/lenet/activations", response_model=None)
def activations(given: NetworkInput) -> dict[str, object]:
    reading = model.read(given.prepared(model.input_spec, model.samples).still)
    layers = [
        {"name": name, "shape": list(values.shape), "values": values.tolist()}
        for name, values in reading.values.items()
    ]
    return {"prediction": asdict(reading.prediction), "layers": layers}
