"""Strategies that damage something sound a little, which reaches further than noise does."""

import copy

from hypothesis import strategies as st

ODD_VALUES = st.sampled_from(
    [None, True, 0, -1, 0.5, 7, 129, 10**6, 2**63, 1e308, "", "same", "__proto__", [], {}, [[]]]
)


@st.composite
def spliced(draw, sound, insertions):
    """Text or bytes, with up to three short stretches replaced, and perhaps cut short."""
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, min(len(sound), 600)) | st.integers(0, len(sound)))
        sound = sound[:at] + draw(insertions) + sound[at + draw(st.integers(0, 4)) :]
    return sound[: draw(st.sampled_from([None, None, None, len(sound) // 2]))]


@st.composite
def altered(draw, sound):
    """JSON data, with one value at any depth replaced, removed or repeated."""
    places, data = [], copy.deepcopy(sound)
    pending = [data]
    while pending:
        holder = pending.pop()
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            pending += [holder[key]] * isinstance(holder[key], dict | list)
    holder, key = places[draw(st.integers(0, len(places) - 1))]
    how = draw(st.sampled_from(["replace", "replace", "remove", "repeat"]))
    if how == "replace":
        holder[key] = draw(ODD_VALUES)
    elif how == "remove":
        del holder[key]
    else:
        holder[key] = [holder[key]] * 2
    return data
