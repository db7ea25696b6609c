"""Building a model from a user's own files: as little of them is run as can be, under a guard."""
