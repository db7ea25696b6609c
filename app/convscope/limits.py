"""The sizes past which a request is refused. docs/reference/limits.md lists them."""

BODY_BYTES = 32 * 2**20
FILE_BYTES = 256 * 2**20
JSON_VALUES = 1_200_000
JSON_DEPTH = 16
PICTURE_PIXELS = 70_000_000
PICTURE_SIDE = 30_000
GRID_SIDE = 1024
STROKES = 2_000
POINTS = 20_000
COORDINATE = 10_000
TENSOR_VALUE = 1e6
EDITS = 1_000
WEIGHT_GRADIENTS = 30_000_000
DATA_PICTURES = 500_000
DENSE_CLASSES = 1024
"""Beyond this, nothing is kept for each pair of classes, or each class and channel."""
EXPORTED_PICTURES = 100
WORK = 1_000_000_000_000
"""Of `Network.cost`, over all the runs of one request."""

# A Keras or ONNX file's. The bytes are those of the file, and of its weights as float32.
MODEL_BYTES = 2 * 2**30
MODEL_LAYERS = 5_000
MODEL_VALUES = 500_000_000
MODEL_SIDE = 8_192

# The playground's. Each leaves room for a 1024×1024 colour picture with an 11×11 kernel.
PLAYGROUND_BYTES = 80 * 2**20
ARRAY_VALUES = 5_000_000
STEPS = 2_000_000_000
SIZE = 1_000_000
LAYERS = 500
TEXT = 1_000_000
LINES = 20_000

# What is kept of a watched run.
WATCHED_EXAMPLES = 256
WATCHED_INPUT_BYTES = 128 * 2**20
WATCHED_POINTS = 200
WATCHED_SNAPSHOTS = 20
WATCHED_SNAPSHOT_BYTES = 256 * 2**20

# A worker's, over all its requests.
WAITING = 32
WAITING_SECONDS = 3
HELD_BYTES = 256 * 2**20
STALL_SECONDS = 30
IDLE_SECONDS = 15 * 60
