"""Questions that take many runs of a network."""
