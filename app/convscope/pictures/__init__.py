"""From strokes or file bytes to the array a network reads, and from arrays to figures."""
