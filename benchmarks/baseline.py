"""The activations route as FastAPI's tutorial would have it: return a dict of nested lists.

It shares convscope's input path, capture and single torch thread, so that only the web layer
differs.
"""

from dataclasses import asdict

import torch
from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from convscope.zoo.inputs import NetworkInput
from convscope.zoo.model import built_in

torch.set_num_threads(1)
threadpool_limits(1, "blas")
app = FastAPI()
model = built_in("lenet")


@app.get("/healthz")
def health() -> str:
    return "ok"


@app.post("/api/v1/models/lenet/activations", response_model=None)
def activations(given: NetworkInput) -> dict[str, object]:
    reading = model.read(given.fitted(model))
    layers = [
        {"name": name, "shape": list(values.shape), "values": values.tolist()}
        for name, values in reading.values.items()
    ]
    return {"prediction": asdict(reading.prediction), "layers": layers}
