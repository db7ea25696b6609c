import pytest
import torch
from torch import nn


class Net(nn.Module):
    """Its dropout and batch norm differ in training, and its ReLU overwrites its source."""

    def __init__(self, channels=1):
        super().__init__()
        self.conv1 = nn.Conv2d(channels, 4, 5)
        self.norm = nn.BatchNorm2d(4)
        self.conv2 = nn.Conv2d(4, 20, 3)
        self.act = nn.ReLU(inplace=True)
        self.drop = nn.Dropout()
        self.fc = nn.Linear(20 * 4 * 4, 3)

    def forward(self, x):
        x = nn.functional.max_pool2d(self.norm(self.conv1(x)).relu(), 4)
        return self.fc(self.drop(self.act(self.conv2(x))).flatten(1))


@pytest.fixture
def net():
    torch.manual_seed(0)
    return Net()


@pytest.fixture
def colour_net():
    torch.manual_seed(0)
    return Net(3)


@pytest.fixture
def batch():
    """Normalised, as after `Normalize`."""
    return torch.randn(1, 1, 28, 28, generator=torch.Generator().manual_seed(1))
