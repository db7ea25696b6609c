"""Servers in this process, for tests that need an app or a network of their own."""

import threading
import time
from contextlib import contextmanager

import torch
import uvicorn
from torch import nn

from convscope.network.capture import Network
from convscope.web.app import create_app
from convscope.zoo.model import built_in


@contextmanager
def running(app):
    server = uvicorn.Server(uvicorn.Config(app, port=0, log_level="warning", ws="none"))
    thread = threading.Thread(target=server.run)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.02)
    try:
        yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}/"
    finally:
        server.should_exit = True
        thread.join()


def hosting(*modules):
    """Serves these layers in LeNet's place."""
    model = built_in("lenet")
    model._networks[model.steps[-1]] = Network(nn.Sequential(*modules).eval(), (1, 32, 32))
    return running(create_app({"lenet": model}))


@torch.no_grad()
def run_plainly(sequence, pixels):
    """Each layer's values, from PyTorch alone."""
    x = torch.from_numpy(pixels)[None, None]
    values = {"input": x[0].numpy()}
    for name, layer in sequence.named_children():
        x = layer(x)
        values[name] = x[0].numpy()
    return values | {"softmax": x[0].softmax(0).numpy()}
