"""Replies are gzipped only on request, and unpack to the same bytes."""

import gzip

import pytest

LENET = "/api/v1/models/lenet"


def sent(client, path, encoding):
    headers = {"Accept-Encoding": encoding}
    with client.stream("POST", path, json={"sample": "mnist-0"}, headers=headers) as reply:
        reply.raise_for_status()
        return reply.headers.get("content-encoding"), b"".join(reply.iter_raw())


@pytest.mark.parametrize("progress", ["false", "true"])
def test_a_whole_or_streamed_reply_unpacks_to_the_plain_one(client, progress):
    route = f"attribution?method=occlusion&progress={progress}"
    unpacked, plain = sent(client, f"{LENET}/{route}", "identity")
    packing, packed = sent(client, f"{LENET}/{route}", "gzip, br")
    assert (unpacked, packing) == (None, "gzip")
    assert len(packed) < len(plain)
    assert gzip.decompress(packed) == plain


def test_activations_as_json_are_not_packed(client):
    assert sent(client, f"{LENET}/activations", "gzip")[0] is None
