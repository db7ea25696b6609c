"""Training scripts that clear or overwrite files as they start.

Opening one must change none of its owner's files, and must give the answer of the saved weights.
Each case returns its files, and the value of --model.
"""

NET = """
import os, shutil
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.head = nn.Conv2d(1, 4, 3), nn.Linear(400, 10)
    def forward(self, x):
        return self.head(torch.relu(self.conv(x)).flatten(1))
"""
TRAINING = """
shutil.rmtree("runs", ignore_errors=True)
os.makedirs("runs")
log = open("history.csv", "w")
model = Net()
optimiser = torch.optim.SGD(model.parameters(), 0.1)
for epoch in range(3):
    optimiser.zero_grad()
    model(torch.rand(8, 1, 12, 12)).square().mean().backward()
    EXTRA
    optimiser.step()
torch.save(model.state_dict(), "runs/best.pt")
"""
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def flat(extra="pass"):
    return NET + TRAINING.replace("EXTRA", extra)


def with_main(extra):
    body = TRAINING.replace("EXTRA", extra).replace("\n", "\n    ")
    return f"{NET}\ndef main():{body}\nif __name__ == '__main__':\n    main()\n"


@case
def control():
    return {"train.py": with_main("pass")}, "train.py:Net"


@case
def main_clips_gradients():
    return {
        "train.py": with_main("nn.utils.clip_grad_norm_(model.parameters(), 1.0)")
    }, "train.py:Net"


@case
def main_sets_a_flag_of_torch():
    return {"train.py": with_main("torch.backends.cudnn.benchmark = True")}, "train.py:Net"


@case
def imports_the_training_script():
    return {"train.py": flat(), "look.py": "from train import Net\n"}, "look.py:Net"


@case
def named_as_a_module():
    return {"train.py": flat()}, "train:Net"


@case
def a_c_library_writes():
    """As h5py does, this writes without Python's `open`."""
    writes = "import ctypes\nctypes.CDLL(None).truncate(b'history.csv', 0)\n"
    return {"train.py": NET + writes}, "train.py:Net"
