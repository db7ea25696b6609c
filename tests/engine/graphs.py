"""Random networks that use every operation of the page's engine, in odd shapes and orders."""

import random

import torch
from torch import nn

from convscope.network import functions


class Relu6(nn.Module):
    """torch's own module calls `hardtanh`."""

    def forward(self, x):
        return nn.functional.relu6(x)


class Applies(nn.Module):
    def __init__(self, function, *arguments):
        super().__init__()
        self.function, self.arguments = function, arguments

    def forward(self, x):
        return self.function(x, *self.arguments)


ACTIVATIONS = (
    *(nn.ReLU, nn.Tanh, nn.Sigmoid, nn.SiLU, nn.GELU, Relu6, nn.Hardswish, nn.Hardsigmoid),
    *(lambda: nn.LeakyReLU(0.3), lambda: nn.ELU(0.7), lambda: nn.Hardtanh(-0.4, 0.6)),
)


class Joined(nn.Module):
    def __init__(self, branch, join):
        super().__init__()
        self.branch, self.join = branch, join

    def forward(self, x):
        return self.join(x, self.branch(x))


def _batch_norm(chance, kind, channels):
    norm = kind(channels, affine=chance.random() < 0.7)
    for tensor in (*norm.parameters(), norm.running_mean, norm.running_var):
        nn.init.uniform_(tensor, 0.3, 1.5)
    return norm


def _block(chance, channels, side):
    def pair(*options):
        return chance.choice(options), chance.choice(options)

    groups = chance.choice([n for n in (1, 1, 2, 3, channels) if channels % n == 0])
    same = nn.Conv2d(channels, channels, pair(1, 3), padding="same", groups=groups)
    size, ceil = pair(2, 3), chance.random() < 0.5
    blocks = [
        chance.choice(ACTIVATIONS)(),
        _batch_norm(chance, nn.BatchNorm2d, channels),
        Joined(nn.Sequential(same, chance.choice(ACTIVATIONS)()), torch.add),
        Joined(same, lambda x, y: torch.cat([y, x, y], 1)),
        Joined(nn.Sequential(nn.AdaptiveAvgPool2d(pair(1, None)), nn.Tanh()), torch.mul),
        nn.ConstantPad2d(pair(0, 1, 2) + pair(0, 1), chance.choice([0, -0.5])),
    ]
    if side >= 6:
        mode = chance.choice(["zeros", "zeros", "reflect", "replicate", "circular"])
        settings = pair(1, 2, 3), pair(1, 1, 2), pair(0, 1, 2), pair(1, 2), groups
        blocks += [
            *[nn.Conv2d(channels, groups * chance.randint(1, 5), *settings, ceil, mode)] * 4,
            nn.MaxPool2d(size, pair(1, 2), pair(0, 1), pair(1, 2), ceil_mode=ceil),
            nn.AvgPool2d(size, pair(1, 2), pair(0, 1), ceil, chance.random() < 0.5),
            chance.choice([nn.AdaptiveAvgPool2d, nn.AdaptiveMaxPool2d])(pair(3, 4, 5)),
        ]
    return chance.choice(blocks)


def rarer_network():
    """The operations that Keras and ONNX files bring, side by side, and an input."""
    torch.manual_seed(0)
    rows = torch.softmax(torch.randn(6, 6), 1) * (torch.rand(6, 6) < 0.5)
    positive = [torch.log, torch.sqrt, lambda x: x**-1.5]
    parts = [
        *(nn.SELU(), nn.CELU(0.6), nn.Softplus(2), nn.Softsign(), nn.Mish(), nn.GELU("tanh")),
        *map(Applies, (torch.exp, torch.abs, torch.erf)),
        *(nn.Sequential(nn.Sigmoid(), Applies(one)) for one in positive),
        Applies(functions.hard_sigmoid, 0.9, 0.4),
        Applies(functions.clipped_relu, 0.1, 0.5, 0.2),
        Applies(functions.step, 0.1),
        Applies(functions.rescale, torch.randn(4), torch.randn(4)),
        Applies(functions.resize, rows + torch.eye(6), rows.T + torch.eye(6), "bilinear"),
        Applies(functions.avg_pool2d, (2, 3), (1, 1), (0, 1), (1, 1), False),
        Applies(functions.max_pool2d, (2, 3), (1, 1), (0, 2), (1, 1), (1, 0)),
        Applies(torch.transpose, 2, 3),
        *(nn.PReLU(4), nn.GroupNorm(2, 4), nn.LayerNorm([6, 6])),
        *(Joined(nn.Sigmoid(), one) for one in (torch.sub, torch.div, torch.maximum)),
        *(
            Joined(nn.AdaptiveAvgPool2d(1), lambda x, y, merge=merge: merge(x, y, x.tanh()))
            for merge in (functions.total, functions.average, functions.product, functions.minimum)
        ),
    ]
    head = [Applies(functions.flatten_channels_last), nn.Linear(len(parts) * 144, 10)]
    module = nn.Sequential(nn.Conv2d(3, 4, 3), SideBySide(parts), *head)
    for parameter in module[1].parameters():
        nn.init.normal_(parameter)
    return module.eval(), torch.rand(1, 3, 8, 8)


class SideBySide(nn.ModuleList):
    def forward(self, x):
        return torch.cat([part(x) for part in self], 3)


def random_network(seed):
    """A module whose output is its logits, and an input."""
    chance = random.Random(seed)
    torch.manual_seed(seed)
    x = example = torch.rand(1, chance.choice([1, 3]), chance.randint(9, 16), chance.randint(9, 16))
    layers = []
    for _ in range(6):
        layers.append(_block(chance, x.shape[1], min(x.shape[2:])).eval())
        x = layers[-1](x)
    head = [nn.Flatten(), nn.Linear(x.numel(), 7, bias=chance.random() < 0.7)]
    head += [_batch_norm(chance, nn.BatchNorm1d, 7), chance.choice(ACTIVATIONS)()]
    return nn.Sequential(*layers, *head, nn.Linear(7, 10)).eval(), example
