"""Architectures, model folders, users' own models, their samples, and the form of an input."""
