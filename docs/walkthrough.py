"""A student's training script, with a slip in it. own-model.md finds that slip."""

from pathlib import Path

import torch
from PIL import Image
from torch.nn import functional

from benchmarks.shapes import CLASSES, Net, as_tensor, write

write(Path("shapes/val"), 100, seed=1)
files = sorted(write(Path("shapes/train"), 250).glob("*/*.png"))
inputs = torch.stack([as_tensor(Image.open(file)) for file in files])  # (x − 0.5) / 0.25
labels = torch.tensor([CLASSES.index(file.parent.name) for file in files])

torch.manual_seed(0)
net = Net()
optimiser = torch.optim.Adam(net.parameters(), 0.01)
schedule = torch.optim.lr_scheduler.StepLR(optimiser, 4, gamma=10)
Path("shapes/run").mkdir()
for epoch in range(1, 11):
    for batch in torch.randperm(len(files)).split(32):
        optimiser.zero_grad()
        functional.cross_entropy(net(inputs[batch]), labels[batch]).backward()
        optimiser.step()
    schedule.step()
    torch.save(net.state_dict(), f"shapes/run/epoch-{epoch}.pt")
