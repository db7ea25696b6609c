"""Recording a training loop that is the user's own, and saying what is wrong with it."""
