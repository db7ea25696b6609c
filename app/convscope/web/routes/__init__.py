"""One router per resource. Routes only translate HTTP."""
