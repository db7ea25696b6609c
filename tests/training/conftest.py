import pytest
import torch


@pytest.fixture(autouse=True)
def _with_onednn(monkeypatch):
    """As in a real run. The other tests switch it off, as a server does, and batches then crawl."""
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", True)
