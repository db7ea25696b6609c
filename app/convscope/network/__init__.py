"""A network as a graph of layers, and running it with every layer captured."""
