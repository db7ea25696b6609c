"""Servers in this process, for tests that need an app or a network of their own."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import torch
from torch import nn

from benchmarks.harness import Server
from convscope.network.capture import Network
from convscope.web.app import create_app
from convscope.web.serving.background import Background
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.library import Library
from convscope.zoo.model import Model


@contextmanager
def running(app, port=0):
    server = Background(app, port)
    try:
        yield server.url
    finally:
        server.stop()


PREFIX = "/courses/vision 101"


class _Host(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, address):
        """A page that is left drops its connections."""


class _Files(SimpleHTTPRequestHandler):
    def log_message(self, *message):
        pass


@contextmanager
def static_host(root):
    """Python's own plain file server. The site is at `PREFIX` within `root`."""
    with _Host(("127.0.0.1", 0), partial(_Files, directory=root)) as host:
        threading.Thread(target=host.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield Server(host.server_port, 0, PREFIX.replace(" ", "%20"))
        finally:
            host.shutdown()


def hosting(*modules):
    """Serves these layers in LeNet's place."""
    network = Network(nn.Sequential(*modules).eval(), (1, 32, 32))
    model = Model("lenet", "A test", network, InputSpec((1, 32, 32)), "0123456789")
    return running(create_app(Library([model])))


@torch.no_grad()
def run_plainly(sequence, pixels):
    """Each layer's values, from PyTorch alone."""
    x = torch.from_numpy(pixels)[None, None]
    values = {"input": x[0].numpy()}
    for name, layer in sequence.named_children():
        x = layer(x)
        values[name] = x[0].numpy()
    return values | {"softmax": x[0].softmax(0).numpy()}
