"""The built-in networks as bare functions of their stored weights, written from the papers."""

from safetensors.torch import load_file
from torch.nn import functional as f

from convscope import paths


def mlp(w, x):
    x = x.flatten(1)
    for name in ("fc1", "fc2"):
        x = f.linear(x, w[f"{name}.weight"], w[f"{name}.bias"]).relu()
    return f.linear(x, w["fc3.weight"], w["fc3.bias"])


def _normed(w, x, conv, norm, stride):
    kernel = w[f"{conv}.weight"]
    x = f.conv2d(x, kernel, stride=stride, padding=kernel.shape[-1] // 2)
    return f.batch_norm(
        x, *(w[f"{norm}.{k}"] for k in ("running_mean", "running_var", "weight", "bias"))
    )


def _blocks_and_head(w, x, names):
    for name in names:
        shrinks = f"{name}.downsample.0.weight" in w
        y = _normed(w, x, f"{name}.conv1", f"{name}.bn1", 1 + shrinks).relu()
        y = _normed(w, y, f"{name}.conv2", f"{name}.bn2", 1)
        if shrinks:
            x = _normed(w, x, f"{name}.downsample.0", f"{name}.downsample.1", 2)
        x = (x + y).relu()
    return f.linear(x.mean((2, 3)), w["fc.weight"], w["fc.bias"])


def resnet_mini(w, x):
    x = _normed(w, x, "conv1", "bn1", 2).relu()
    return _blocks_and_head(w, x, ["block1", "block2", "block3"])


def resnet18(w, x):
    x = f.max_pool2d(_normed(w, x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    return _blocks_and_head(w, x, [f"layer{i}.{j}" for i in (1, 2, 3, 4) for j in (0, 1)])


def lenet_maps(w, x):
    """The last convolution's activation."""
    x = f.max_pool2d(f.conv2d(x, w["conv1.weight"], w["conv1.bias"]).relu(), 2)
    return f.conv2d(x, w["conv2.weight"], w["conv2.bias"]).relu()


def lenet_head(w, maps):
    return mlp(w, f.max_pool2d(maps, 2))


def lenet(w, x):
    return lenet_head(w, lenet_maps(w, x))


DIGIT_MODELS = {"lenet": lenet, "mlp": mlp, "resnet-mini": resnet_mini}


def stored(model, file="weights"):
    """A fresh copy of a shipped model's weights."""
    return load_file(paths.MODELS / model / f"{file}.safetensors")
