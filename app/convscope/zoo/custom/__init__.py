"""A user's own PyTorch model. Nothing here is reachable over HTTP."""
