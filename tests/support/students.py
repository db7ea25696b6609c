"""Networks written in the many ways that students write them, each with its input's shape."""

import torch
import torch.nn.functional as F
from torch import nn

from convscope.network.capture import Network
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.model import Model


class Tutorial(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 32, 3, 1)
        self.conv2 = nn.Conv2d(32, 64, 3, 1)
        self.dropout = nn.Dropout(0.25)
        self.fc1 = nn.Linear(9216, 128)
        self.fc2 = nn.Linear(128, 10)

    def forward(self, x):
        assert x.shape[1:] == (1, 28, 28)
        x = F.relu(self.conv1(x), inplace=True)
        x = F.max_pool2d(self.conv2(x).relu_(), 2)
        x = self.dropout(x).view(len(x), -1)
        x = F.dropout(F.relu(self.fc1(x)), training=self.training)
        return F.log_softmax(self.fc2(x), dim=1)


class Cifar(nn.Module):
    """One pool and one activation, each used several times."""

    def __init__(self, classes=10):
        super().__init__()
        self.conv1 = nn.Conv2d(3, 6, 5)
        self.pool = nn.MaxPool2d(2, 2)
        self.act = nn.ReLU(inplace=True)
        self.conv2 = nn.Conv2d(6, 16, 5)
        self.fc1 = nn.Linear(400, 40)
        self.fc2 = nn.Linear(40, classes)

    def forward(self, x):
        x = self.pool(self.act(self.conv1(x)))
        x = self.pool(self.act(self.conv2(x)))
        self.features = x = x.contiguous().reshape(x.size(0), -1)
        return self.fc2(self.act(self.fc1(x)))


def classic():
    return nn.Sequential(
        nn.Conv2d(1, 6, 5, padding=2), nn.Tanh(), nn.AvgPool2d(2),
        nn.Conv2d(6, 16, 5), nn.Sigmoid(), nn.AvgPool2d(2),
        nn.Conv2d(16, 120, 5), nn.Tanh(), nn.Flatten(),
        nn.Linear(120, 84), nn.BatchNorm1d(84), nn.Tanh(), nn.Linear(84, 10), nn.Softmax(dim=1),
    )  # fmt: skip


class Unit(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.conv1 = nn.Conv2d(channels, channels, 3, padding=1)
        self.bn = nn.BatchNorm2d(channels)
        self.conv2 = nn.Conv2d(channels, channels, 3, padding=1)

    def forward(self, x):
        out = self.conv2(F.relu(self.bn(self.conv1(x))))
        out += x
        return F.relu(out, inplace=True)


class Residual(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(1, 6, 5, stride=2, padding=2)
        self.res1 = Unit(6)
        self.res2 = Unit(6)
        self.fc = nn.Linear(6, 10)

    def forward(self, x):
        x = self.res2(self.res1(F.relu(self.stem(x))))
        return self.fc(x.mean([2, 3]))


class Mobile(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(3, 8, 3, 2, 1, bias=False), nn.BatchNorm2d(8), nn.ReLU6(),
            nn.Conv2d(8, 8, 3, padding=2, dilation=2, groups=8), nn.LeakyReLU(0.2, inplace=True),
            nn.Conv2d(8, 12, (1, 3), groups=2), nn.SiLU(), nn.AdaptiveMaxPool2d((5, 3)), nn.GELU(),
            nn.Conv2d(12, 12, 1), nn.ELU(0.5), nn.Hardswish(), nn.AdaptiveAvgPool2d((2, 2)),
        )  # fmt: skip
        self.head = nn.Conv2d(12, 4, 2)

    def forward(self, x):
        return self.head(self.features(x)).squeeze()


class Branches(nn.Module):
    def __init__(self, inputs):
        super().__init__()
        self.one = nn.Conv2d(inputs, 4, 1)
        self.three = nn.Sequential(nn.Conv2d(inputs, 3, 1), nn.Conv2d(3, 6, 3, padding=1))
        self.pooled = nn.Conv2d(inputs, 2, 1)

    def forward(self, x):
        pooled = self.pooled(F.avg_pool2d(x, kernel_size=3, stride=1, padding=1))
        return torch.cat((self.one(x), self.three(x), pooled), dim=1)


class Inception(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 6, 5)
        self.mixed = Branches(6)
        self.fc = nn.Linear(12 * 4 * 4, 10)

    def forward(self, x):
        features = torch.flatten(F.max_pool2d(self.mixed(F.max_pool2d(self.conv(x), 2)), 3), 1)
        return features, self.fc(features)


class Dense(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(1, 4, 3, stride=2)
        self.layers = nn.ModuleList(nn.Conv2d(4 + 2 * i, 2, 3, padding="same") for i in range(3))
        self.fc = nn.LazyLinear(10)

    def forward(self, x):
        seen = [self.stem(x.view(-1, 1, 28, 28).float())]
        for layer in self.layers:
            seen.append(torch.relu(layer(torch.cat(seen, 1))))
        return {"logits": self.fc(F.adaptive_avg_pool2d(torch.cat(seen, 1), 1).squeeze())}


class Recurrent(nn.Module):
    """One convolution used three times, and a lone score for two classes."""

    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(3, 3, 3)
        self.fc = nn.Linear(3 * 10 * 14, 1)

    def forward(self, x):
        for _ in range(3):
            x = torch.tanh(self.conv(x))
        return self.fc(x.flatten(1))


class Excited(nn.Module):
    """Squeeze-and-excitation, after every way of padding."""

    def __init__(self):
        super().__init__()
        self.padded = nn.Sequential(
            nn.Conv2d(1, 4, 3, 2, 1, padding_mode="reflect"),
            nn.Conv2d(4, 4, 3, padding=(2, 1), padding_mode="replicate"),
            nn.Conv2d(4, 4, (3, 2), padding="same", padding_mode="circular"),
            nn.ConstantPad2d((1, 0, 0, 2), -0.5),
            nn.MaxPool2d(3),
        )
        self.gate = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(4, 4, 1), nn.Hardsigmoid())
        self.fc = nn.Linear(4 * 6 * 5, 10)

    def forward(self, x):
        x = self.padded(x)
        x = x * x.sigmoid()
        return self.fc((self.gate(x) * x).flatten(1))


class Odd(nn.Module):
    """Operations that have no working, between ones that have."""

    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 4, 3, padding=1, padding_mode="reflect")
        self.norm = nn.GroupNorm(2, 4)
        self.up = nn.ConvTranspose2d(2, 3, 2)
        self.fc = nn.Linear(3 * 29, 10)

    def forward(self, x):
        x = self.norm(self.conv((x - 0.5) / 0.5))
        x[:, 0] = 0
        left, right = x.chunk(2, dim=1)
        x = self.up(left * (right > 0))
        return self.fc(x.max(dim=3).values.view(1, -1))


EXPLAINED = {
    "tutorial": (Tutorial, (1, 28, 28)),
    "cifar": (Cifar, (3, 32, 32)),
    "classic": (classic, (1, 28, 28)),
    "residual": (Residual, (1, 28, 28)),
    "excited": (Excited, (1, 28, 28)),
    "mobile": (Mobile, (3, 24, 32)),
    "inception": (Inception, (1, 28, 28)),
    "dense": (Dense, (1, 28, 28)),
    "recurrent": (Recurrent, (3, 16, 20)),
}
ALL = EXPLAINED | {"odd": (Odd, (1, 28, 28))}


def made(name):
    """The network, still in training mode, with batch norms that have seen data; and an input."""
    build, shape = ALL[name]
    torch.manual_seed(0)
    module = build()
    for part in module.modules():
        if isinstance(part, nn.BatchNorm1d | nn.BatchNorm2d):
            part.running_mean.normal_(0, 0.2)
            part.running_var.uniform_(0.5, 2)
    example = torch.rand(1, *shape)
    module.eval()(example)
    return module.train(), example


def probabilities(name, output):
    return shares(name, output).detach()


def shares(name, output):
    """What the network's own output says, as a share for each class."""
    scores = {"inception": lambda: output[1], "dense": lambda: output["logits"]}
    scores = scores.get(name, lambda: output)().ravel()
    match name:
        case "classic":
            return scores
        case "tutorial":
            return scores.exp()
        case "recurrent":
            return torch.cat([(-scores).sigmoid(), scores.sigmoid()])
    return scores.softmax(0)


def as_model(module, example):
    """Without a server."""
    spec = InputSpec(tuple(example.shape[1:]))
    return Model("custom", "A test", Network(module.eval(), spec.shape), spec, "0123456789")
