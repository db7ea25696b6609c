"""The packed fields of a link, made without the page's own code."""

import base64
import json
import zlib


def packed(data):
    text = data if isinstance(data, bytes) else json.dumps(data).encode()
    return base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
