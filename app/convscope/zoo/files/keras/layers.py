"""What each class of Keras layer does in inference."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from convscope.errors import quoted
from convscope.maths.window import Pair
from convscope.zoo.files import operations, values, windows
from convscope.zoo.files.keras import activations
from convscope.zoo.files.keras.config import KerasLayer
from convscope.zoo.files.resizing import Resizing, resized
from convscope.zoo.files.values import Unsupported, Value
from convscope.zoo.files.windows import Sliding, pair


@dataclass(frozen=True)
class Dialect:
    """How the Keras that saved a file differs from others."""

    is_keras_3: bool
    resizes_from_corner: bool = False
    """Until 2.3, Keras outside TensorFlow put the first new cell on the first old one."""
    flips_kernels: bool = False
    """Theano's convolution is the textbook's."""


@dataclass(frozen=True)
class Use:
    """One call of a layer."""

    layer: KerasLayer
    inputs: list[Value]
    dialect: Dialect

    def __getitem__(self, key: str) -> Any:
        return self.layer.settings[key]

    def get(self, key: str, usual: Any = None) -> Any:
        own = self.layer.settings.get(key)
        return usual if own is None else own

    @property
    def x(self) -> Value:
        (value,) = self.inputs
        return value

    @property
    def is_last(self) -> bool:
        return bool(self.get("data_format") != "channels_first")

    @property
    def maps(self) -> Value:
        return values.as_maps(self.x, self.is_last)

    @property
    def bias(self) -> np.ndarray | None:
        return self.layer.weights[-1] if self.get("use_bias", True) else None

    def kernel(self, place: int = 0) -> np.ndarray:
        kernel = self.layer.weights[place]
        return kernel[::-1, ::-1] if self.dialect.flips_kernels else kernel

    @property
    def scale_and_shift(self) -> list[np.ndarray | None]:
        given = iter(self.layer.weights)
        return [next(given) if self.get(key, True) else None for key in ("scale", "center")]

    def window(self, size: str) -> Sliding:
        stride = self.get("strides", self[size] if size == "pool_size" else 1)
        window = Sliding(pair(self[size]), pair(stride), pair(self.get("dilation_rate", 1)))
        return window.same(self.maps) if self.get("padding", "valid").lower() == "same" else window


Reader: TypeAlias = Callable[[Use], Value]


def _convolution(use: Use) -> Value:
    weight, window = use.kernel().transpose(3, 2, 0, 1), use.window("kernel_size")
    return windows.convolution(use.maps, weight, use.bias, window, use.get("groups", 1))


def _depthwise(use: Use, bias: np.ndarray | None) -> Value:
    rows, columns, channels, _multiplier = use.kernel().shape
    weight = use.kernel().reshape(rows, columns, 1, -1).transpose(3, 2, 0, 1)
    return windows.convolution(use.maps, weight, bias, use.window("kernel_size"), channels)


def _separable(use: Use) -> Value:
    maps = _depthwise(use, None)
    maps.node.stem = "depthwise"
    weight = use.kernel(1).transpose(3, 2, 0, 1)
    return windows.convolution(maps, weight, use.bias, Sliding((1, 1), (1, 1)))


def _transposed(use: Use) -> Value:
    """It is the gradient of the convolution that would lead from its output to its input."""
    maps, window = use.maps, use.window("kernel_size")
    whole, is_same = windows.stamped_sides(maps, window), use["padding"].lower() == "same"
    if (extra := use.get("output_padding")) is not None:
        sides = whole - is_same * (window.span // 2 * 2) + extra
    else:
        sides = np.maximum(np.multiply(maps.node.shape[1:], window.stride), 0 if is_same else whole)
    start = np.maximum(whole - sides, 0) // 2
    window = replace(window, padding=pair(start), end=pair(whole - sides - start))
    weight = use.kernel().transpose(3, 2, 0, 1)
    return windows.transposed_convolution(maps, weight, use.bias, window)


def _global_pooling(use: Use, function: str) -> Value:
    axes = (1, 2) if use.is_last else (2, 3)
    return operations.reduced(use.maps, axes, function, use.get("keepdims", False))


def _axes(use: Use) -> list[int]:
    return np.ravel(use.get("axis", -1)).tolist()  # type: ignore[no-any-return]


def _batch_norm(use: Use) -> Value:
    (axis,), statistics = _axes(use), [*use.scale_and_shift, *use.layer.weights[-2:]]
    return operations.batch_norm(use.x, axis, statistics, use.get("epsilon", 1e-3))


def _layer_norm(use: Use) -> Value:
    if use.get("rms_scaling"):
        raise Unsupported("scales by the root mean square")
    return operations.layer_norm(use.x, _axes(use), use.scale_and_shift, use.get("epsilon", 1e-3))


def _group_norm(use: Use) -> Value:
    (axis,) = _axes(use)
    groups = use.x.shape[axis] if use["groups"] == -1 else use["groups"]
    return operations.group_norm(use.x, axis, groups, use.scale_and_shift, use.get("epsilon", 1e-3))


def _normalization(use: Use) -> Value:
    axes = [*map(use.x.axis, np.ravel(use["axis"] or []).astype(int).tolist())]
    shape = [size if axis in axes else 1 for axis, size in enumerate(use.x.shape)]
    given = use.layer.weights[:2] or [use["mean"], use["variance"]]
    mean, variance = (np.reshape(one, shape if np.size(one) > 1 else 1) for one in given)
    deviation = np.maximum(np.sqrt(variance, dtype=float), 1e-7)
    if use.get("invert"):
        return operations.rescaled(use.x, deviation, mean)
    return operations.rescaled(use.x, 1 / deviation, -mean / deviation)


def _rescaling(use: Use) -> Value:
    scale = np.array(use["scale"], float)
    is_first = scale.ndim == 1 and use.x.layout == values.CHANNELS_FIRST
    return operations.rescaled(use.x, scale[:, None, None] if is_first else scale, use["offset"])


def _sides(given: Any) -> list[Pair]:
    """Before and after, for the rows and the columns."""
    return [*map(pair, given if isinstance(given, list) else [given, given])]


def _cut(maps: Value, starts: Any, sides: Any) -> Value:
    spans = zip(maps.layout[1:], starts, sides, strict=True)
    return values.sliced(maps, {axis or 0: slice(at, at + size) for axis, at, size in spans})


def _cropping(use: Use) -> Value:
    cuts = np.array(_sides(use["cropping"]))
    return _cut(use.maps, cuts[:, 0], use.maps.node.shape[1:] - cuts.sum(axis=1))


def _resizing(use: Use, sides: Any, usual: str, crops: bool = False) -> Value:
    maps, (rows, columns), mode = use.maps, pair(sides), use.get("interpolation", usual)
    _channels, height, width = maps.node.shape
    if crops:
        own = [min(height, width * rows // columns), min(width, height * columns // rows)]
        maps = _cut(maps, [(height - own[0]) // 2, (width - own[1]) // 2], own)
    if maps.node.shape[1:] == (rows, columns):
        return maps
    if use.get("pad_to_aspect_ratio") and not crops and height * columns != width * rows:
        raise Unsupported("pads as it resizes")
    is_smooth = bool(use.get("antialias"))
    placing = "asymmetric" if use.dialect.resizes_from_corner else "half_pixel"
    ways = {
        "nearest": Resizing("nearest"),
        "bilinear": Resizing("linear", placing, excludes_outside=is_smooth, antialias=is_smooth),
        "bicubic": Resizing("cubic", cubic=-0.5, excludes_outside=True, antialias=is_smooth),
    }
    if mode not in ways:
        raise Unsupported(f"resizes by {quoted(mode)}, which convscope does not know")
    return resized(maps, (rows, columns), ways[mode])


def _centre_crop(use: Use) -> Value:
    sides = (use["height"], use["width"])
    room = np.subtract(use.maps.node.shape[1:], sides)
    return _cut(use.maps, room // 2, sides) if min(room) >= 0 else _fitted(use)


def _random_crop(use: Use) -> Value:
    if use.dialect.is_keras_3 and use.maps.node.shape[1:] != (use["height"], use["width"]):
        raise Unsupported(
            "crops at random, and in inference the releases of Keras 3 differ on that"
        )
    return _fitted(use)


def _fitted(use: Use) -> Value:
    return _resizing(use, (use["height"], use["width"]), "bilinear", crops=True)


def _flatten(use: Use) -> Value:
    order = [0, *range(2, len(use.x.shape)), 1]
    return values.flattened(use.x if use.is_last else values.transposed(use.x, order))


def _reshape(use: Use) -> Value:
    value = values.reshaped(use.x, [1, *use["target_shape"]], is_last=True)
    return values.flattened(value) if len(value.shape) == 2 else value


_IDLE = (
    *("InputLayer", "Identity", "ActivityRegularization", "GaussianNoise", "GaussianDropout"),
    *("Dropout", "AlphaDropout", "SpatialDropout1D", "SpatialDropout2D"),
    *("AugMix", "CutMix", "MixUp", "RandAugment"),
    *(
        f"Random{change}"
        for change in (
            *("Brightness", "ColorDegeneration", "ColorJitter", "Contrast", "ElasticTransform"),
            *("Erasing", "Flip", "GaussianBlur", "Grayscale", "Height", "Hue", "Invert"),
            *("Perspective", "Posterization", "Rotation", "Saturation", "Sharpness", "Shear"),
            *("Translation", "Width", "Zoom"),
        )
    ),
)
_MERGES = ("Add", "Subtract", "Multiply", "Average", "Maximum", "Minimum")
READERS: dict[str, Reader] = {
    "Conv2D": _convolution,
    "DepthwiseConv2D": lambda use: _depthwise(use, use.bias),
    "SeparableConv2D": _separable,
    "Conv2DTranspose": _transposed,
    "Dense": lambda use: operations.dense(use.x, use.layer.weights[0].T, use.bias),
    "MaxPooling2D": lambda use: windows.pooling(use.maps, use.window("pool_size"), True),
    "AveragePooling2D": lambda use: windows.pooling(use.maps, use.window("pool_size"), False),
    "GlobalMaxPooling2D": lambda use: _global_pooling(use, "amax"),
    "GlobalAveragePooling2D": lambda use: _global_pooling(use, "mean"),
    "BatchNormalization": _batch_norm,
    "BatchNormalizationV1": _batch_norm,
    "SyncBatchNormalization": _batch_norm,
    "LayerNormalization": _layer_norm,
    "GroupNormalization": _group_norm,
    "Normalization": _normalization,
    "Rescaling": _rescaling,
    "PReLU": lambda use: operations.prelu(use.x, use.layer.weights[0]),
    "ZeroPadding2D": lambda use: windows.padding(use.maps, [(0, 0), *_sides(use["padding"])]),
    "Cropping2D": _cropping,
    "CenterCrop": _centre_crop,
    "RandomCrop": _random_crop,
    "Resizing": lambda use: _resizing(
        use, (use["height"], use["width"]), "bilinear", use.get("crop_to_aspect_ratio", False)
    ),
    "UpSampling2D": lambda use: _resizing(
        use, np.multiply(use.maps.node.shape[1:], use["size"]), "nearest"
    ),
    "Flatten": _flatten,
    "Reshape": _reshape,
    "Permute": lambda use: values.transposed(use.x, [0, *use["dims"]]),
    "Concatenate": lambda use: operations.joined(use.inputs, use.get("axis", -1)),
    **dict.fromkeys(_MERGES, lambda use: operations.merged(use.layer.kind.lower(), use.inputs)),
    **dict.fromkeys(
        activations.LAYERS,
        lambda use: activations.by_layer(
            use.x, use.layer.kind, use.layer.settings, use.dialect.is_keras_3
        ),
    ),
    **dict.fromkeys(_IDLE, lambda use: use.x),
}


def weight_counts(layer: KerasLayer) -> tuple[int, int]:
    """How many arrays it learns, and how many more it holds."""
    bias, scale, center = (
        bool(layer.settings.get(key, 1)) for key in ("use_bias", "scale", "center")
    )
    match layer.kind:
        case "Conv2D" | "DepthwiseConv2D" | "Conv2DTranspose" | "Dense":
            return 1 + bias, 0
        case "SeparableConv2D":
            return 2 + bias, 0
        case "PReLU":
            return 1, 0
        case "LayerNormalization" | "GroupNormalization":
            return scale + center, 0
        case "Normalization" if layer.settings.get("mean") is None:
            return 0, 3
    return (scale + center, 2) if READERS.get(layer.kind) is _batch_norm else (0, 0)
