"""How much faster a JSON reply with all layers is than a plain FastAPI route's, over loopback."""

import json
import statistics
import time
from contextlib import closing
from http.client import HTTPConnection

import numpy as np

from benchmarks.harness import THREE, serving

ROUTE = "/api/v1/models/lenet/activations"
BODY = json.dumps({"strokes": [{"points": THREE}]}).encode()
BASELINE = ("uvicorn", "benchmarks.baseline:app", "--no-access-log", "--log-level", "warning")
ROUNDS, REQUESTS = 10, 40


def ask(connection: HTTPConnection, query: str) -> tuple[float, bytes]:
    start = time.perf_counter()
    connection.request("POST", ROUTE + query, BODY, {"Content-Type": "application/json"})
    response = connection.getresponse()
    content = response.read()
    assert response.status == 200, content
    return (time.perf_counter() - start) * 1000, content


def main() -> None:
    with (
        serving() as ours,
        serving(BASELINE) as plain,
        closing(HTTPConnection("127.0.0.1", ours.port)) as to_ours,
        closing(HTTPConnection("127.0.0.1", plain.port)) as to_plain,
    ):
        cases = {
            "plain FastAPI, JSON": (to_plain, ""),
            "convscope, JSON": (to_ours, ""),
            "convscope, safetensors": (to_ours, "?format=safetensors"),
        }
        replies = {name: ask(*case)[1] for name, case in cases.items()}
        theirs, mine = (json.loads(reply)["layers"] for reply in list(replies.values())[:2])
        for one, other in zip(theirs, mine, strict=True):
            assert np.array_equal(np.float32(one["values"]), np.float32(other["values"]))
        times: dict[str, list[float]] = {name: [] for name in cases}
        for _ in range(ROUNDS):  # Taking turns spreads the machine's moods over all cases.
            for name, case in cases.items():
                times[name] += [ask(*case)[0] for _ in range(REQUESTS)]
    slowest = statistics.median(times["plain FastAPI, JSON"])
    for name, taken in times.items():
        median = statistics.median(taken)
        print(
            f"{name:24}{median:7.2f} ms{len(replies[name]) / 1000:6.0f} KB{slowest / median:7.1f}×"
        )


if __name__ == "__main__":
    main()
