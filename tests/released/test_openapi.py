"""All that a released OpenAPI document promised, today's still does."""

import json
from pathlib import Path

import pytest

PROSE = {"description", "summary", "title", "example", "examples", "version"}


def broken(old, new, where, is_request):
    """The places in `old` that `new` no longer has."""
    if isinstance(old, dict) and isinstance(new, dict):
        # A request may not have to hold more, and a reply may not hold less.
        was, now = (one.get("required") for one in (old, new))
        if not isinstance(was or now, bool):
            less, more = (now, was) if is_request else (was, now)
            yield from (f"{where}: required {name}" for name in {*(less or ())} - {*(more or ())})
        for key, part in old.items():
            is_names = where.endswith("/properties")
            if is_names or not (key in PROSE or (key == "required" and isinstance(part, list))):
                yield from broken(part, new.get(key), f"{where}/{key}", is_request)
    elif isinstance(old, list) and isinstance(new, list):
        for part in old:
            if all(any(broken(part, other, where, is_request)) for other in new):
                yield f"{where}: {part}"
    elif old != new:
        yield f"{where}: {old} is now {new}"


def differences(old, new):
    found = list(broken(old["paths"], new["paths"], "paths", True))
    for name, schema in old["components"]["schemas"].items():
        is_request = schema.get("additionalProperties") is False
        found += broken(schema, new["components"]["schemas"].get(name), name, is_request)
    return found


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).parent.glob("openapi-*.json")), ids=lambda f: f.stem
)
def test_every_route_parameter_and_field_is_still_there(client, file):
    released, today = json.loads(file.read_text("utf-8")), client.get("/openapi.json").json()
    assert differences(released, today) == []
    del today["components"]["schemas"]["LayerDescription"]["properties"]["shortcut"]
    today["components"]["schemas"]["NetworkInput"]["required"] = ["fit"]
    today["paths"]["/api/v1/models/{model}/activations"]["post"]["parameters"].pop()
    assert len(differences(released, today)) == 3
