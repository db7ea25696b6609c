"""Reading a matrix from text. Nothing in the text is ever run."""
