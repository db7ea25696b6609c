"""Short ways for tests to call the API."""

import numpy as np

BASE = "/api/v1/models/lenet"


class Served:
    """One model's routes."""

    def __init__(self, client, model):
        self.client = client
        self.base = f"/api/v1/models/{model}"

    def get(self, path="", **query):
        return self.client.get(self.base + path, params=query)

    def post(self, route, given, **query):
        """`given` is JSON, or bytes to send as they are."""
        body = {"content": given} if isinstance(given, bytes) else {"json": given}
        return self.client.post(f"{self.base}/{route}", params=query, **body)

    def predict(self, given, **query):
        return self.post("predict", given, **query).raise_for_status().json()

    def layers(self, given, **query):
        reply = self.post("activations", given, **query).raise_for_status().json()
        return {layer["name"]: np.array(layer["values"], np.float32) for layer in reply["layers"]}

    def input(self, given, **query):
        return self.layers(given, layers="input", **query)["input"][0]

    def weights(self, layer, **query):
        reply = self.get(f"/layers/{layer}/weights", **query).raise_for_status().json()
        return np.array(reply["weight"], np.float32), np.array(reply["bias"], np.float32)


def refusal(response, status):
    """The sentence of an error, once its form has been checked."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert problem["detail"].endswith(".")
    assert len(problem["detail"]) < 300
    return problem["detail"]


def ink_box(values, level=0.1):
    """Top, left, height and width of what exceeds `level`."""
    rows, columns = np.nonzero(values > level)
    return rows.min(), columns.min(), np.ptp(rows) + 1, np.ptp(columns) + 1


def likeness(one, other):
    return np.corrcoef(one.ravel(), other.ravel())[0, 1]
