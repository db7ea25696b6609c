"""Every size past which an input is refused. docs/api.md lists them."""

BODY_BYTES = 32 * 2**20
FILE_BYTES = 256 * 2**20
JSON_VALUES = 1_200_000
PICTURE_PIXELS = 70_000_000
PICTURE_SIDE = 30_000
GRID_SIDE = 1024
STROKES = 2_000
POINTS = 20_000
COORDINATE = 10_000
TENSOR_VALUE = 1e6
EDITS = 1_000
WORK = 1_000_000_000_000
"""Of `Network.cost`, over all the runs of one request."""

# The playground's. Each leaves room for a 1024×1024 colour picture with an 11×11 kernel.
PLAYGROUND_BYTES = 80 * 2**20
ARRAY_VALUES = 5_000_000
STEPS = 2_000_000_000
SIZE = 1_000_000
LAYERS = 500
TEXT = 1_000_000
LINES = 20_000
