"""Random ONNX graphs, written node by node, and what ONNX Runtime makes of each node."""

import random

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

OPSETS = (7, 9, 10, 11, 13, 17, 18, 19, 21)


class Graph:
    def __init__(self, shape, opset=17, seed=0):
        self.opset, self.shape = opset, shape
        self.noise = np.random.default_rng(seed)
        self.nodes, self.weights = [], []

    def constant(self, values):
        name = f"c{len(self.weights)}"
        array = np.asarray(values)
        array = array.astype(np.float32) if array.dtype == float else array
        self.weights.append(numpy_helper.from_array(array, name))
        return name

    def learned(self, *shape):
        return self.noise.normal(0, 0.4, shape)

    def add(self, kind, *inputs, **attributes):
        """An input that is no name is a constant."""
        names = [one if isinstance(one, str) else self.constant(one) for one in inputs]
        name = f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], name, **attributes))
        return name

    def with_setting(self, since, kind, x, name, value, **attributes):
        """It is an input from that opset on, and before that an attribute."""
        if self.opset >= since:
            return self.add(kind, x, value, **attributes)
        return self.add(kind, x, **{name: value}, **attributes)

    def model(self, *outputs):
        first = helper.make_tensor_value_info("picture", TensorProto.FLOAT, self.shape)
        names = outputs or [self.nodes[-1].output[0]]
        lasts = [helper.make_tensor_value_info(one, TensorProto.FLOAT, None) for one in names]
        graph = helper.make_graph(self.nodes, "test", [first], lasts, self.weights)
        opsets = [helper.make_opsetid("", self.opset)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def saved(self, path):
        onnx.save(self.model(), path)
        return path

    def run(self, picture, *outputs):
        return run(self.model(*outputs).SerializeToString(), picture)


def run(model, picture):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.log_severity_level, options.intra_op_num_threads = 4, 1
    session = onnxruntime.InferenceSession(model, options)
    return session.run(None, {session.get_inputs()[0].name: picture[None]})


def _steps(g, chance, x, shape):
    channels, rows, columns = shape

    def some(*options, count=2):
        return [chance.choice(options) for _ in range(count)]

    def padding(dilations=(1, 1)):
        auto = chance.choice(["VALID", *["SAME_UPPER", "SAME_LOWER"] * (max(dilations) == 1)])
        return {"auto_pad": auto} if chance.random() < 0.4 else {"pads": some(0, 1, count=4)}

    def convolve():
        groups, gaps = chance.choice([1, channels]), some(1, 1, 2)
        weight = g.learned(groups * chance.randint(1, 3), channels // groups, *some(1, 2, 3))
        own = {"group": groups, "dilations": gaps, "strides": some(1, 1, 2), **padding(gaps)}
        return g.add("Conv", x, weight, *[g.learned(len(weight))] * chance.randint(0, 1), **own)

    def transposed():
        own = {"strides": [2, 2], **padding()}
        own |= {"output_padding": some(0, 1)} if "pads" in own else {}
        weight = g.learned(channels, 3, *some(2, 3, 4))
        return g.add("ConvTranspose", x, weight, g.learned(3), **own)

    def pool():
        own = {"kernel_shape": some(2, 3), "strides": some(1, 2), **padding()}
        own |= {"ceil_mode": chance.randint(0, 1)} if g.opset >= 10 and "pads" in own else {}
        if chance.random() < 0.5:
            return g.add("MaxPool", x, **own)
        return g.add("AveragePool", x, count_include_pad=chance.randint(0, 1), **own)

    def resize():
        scales, mode = [1.0, 1.0, *some(1.0, 1.5, 2.0)], chance.choice(["nearest", "linear"])
        if g.opset < 11:
            kind = "Upsample" if g.opset < 10 else "Resize"
            return g.with_setting(9, kind, x, "scales", scales, mode=mode)
        ways = ["half_pixel", "pytorch_half_pixel", "align_corners", "asymmetric"]
        own = {
            "mode": chance.choice([mode, mode, "cubic"]),
            "coordinate_transformation_mode": chance.choice(ways),
            "nearest_mode": chance.choice(["floor", "round_prefer_floor", "round_prefer_ceil"]),
        }
        empty = np.zeros(0)
        sizes = [[1, channels, *some(5, 8, 16)]] * chance.randint(0, 1)
        return g.add("Resize", x, empty, empty if sizes else scales, *sizes, **own)

    def pad():
        mode = chance.choice(["constant", "reflect", "edge"])
        sides = [0, 0, *some(0, 1, 2), 0, 0, *some(0, 1)]
        return g.with_setting(11, "Pad", x, "pads", sides, mode=mode)

    def crop():
        if g.opset < 10:
            return g.add("Slice", x, starts=[1, 0], ends=[99, -1], axes=[2, 3])
        return g.add("Slice", x, [1, 0], [99, -1], [2, 3], some(1, 2))

    def clip():
        return g.add("Clip", x, -0.3, 0.8) if g.opset >= 11 else g.add("Clip", x, min=0.0, max=6.0)

    def channels_last():
        last = g.add("Transpose", x, perm=[0, 2, 3, 1])
        last = g.add("Add", g.add("MatMul", last, g.learned(channels, 4)), g.learned(4))
        if g.opset >= 17:
            last = g.add("LayerNormalization", last, g.learned(4), g.learned(4), epsilon=0.01)
        return g.add("Transpose", last, perm=[0, 3, 1, 2])

    def gate():
        means = g.with_setting(18, "ReduceMean", x, "axes", [2, 3])
        return g.add("Mul", g.add("HardSigmoid", means, alpha=0.3), x)

    def norm():
        statistics = [*g.learned(3, channels), g.noise.uniform(0.5, 2, channels)]
        return g.add("BatchNormalization", x, *statistics, epsilon=0.05)

    plain = ["Relu", "Tanh", "Sigmoid", "Selu", "Softplus", "Softsign", "Abs", "Neg", "Dropout"]
    plain += ["Erf"] * (g.opset >= 9) + ["HardSwish", "Mish"] * (g.opset >= 18)
    sloped = ["LeakyRelu", "Elu"] + ["ThresholdedRelu", "Celu"] * (g.opset >= 13)
    constant = g.noise.uniform(0.5, 2, chance.choice([(), (channels, 1, 1), (rows, columns)]))
    steps = [
        *(clip, channels_last, gate, norm),
        lambda: g.add(chance.choice(plain), x),
        lambda: g.add(chance.choice(sloped), x, alpha=0.3),
        lambda: g.add("PRelu", x, g.learned(channels, 1, 1)),
        lambda: g.add("Mul", x, g.add("Sigmoid", x)),
        lambda: g.add(chance.choice(["Add", "Sub", "Mul", "Div"]), x, constant),
        lambda: g.add("Sub", constant, x),
        lambda: g.add(chance.choice(["Add", "Sub", "Sum", "Mean", "Max"]), x, g.add("Tanh", x)),
        lambda: g.add("Concat", x, g.add("Tanh", x), axis=chance.choice([1, 1, 2])),
        lambda: g.add("InstanceNormalization", x, *g.learned(2, channels), epsilon=0.01),
        lambda: g.add("LRN", x, size=3, alpha=0.5),
    ]
    steps += [transposed, resize] * 2 * (max(rows, columns) < 16)
    return steps + [*[convolve, pool] * 3, pad, crop] * (min(rows, columns) > 5)


def random_graph(seed):
    """The graph, and a picture for it."""
    chance = random.Random(seed)
    shape = [chance.choice([1, 3]), chance.randint(9, 15), chance.randint(9, 15)]
    g = Graph([chance.choice([1, "batch"]), *shape], OPSETS[seed % len(OPSETS)], seed)
    picture, x = g.noise.random(shape, np.float32), "picture"
    for _ in range(6):
        x = chance.choice(_steps(g, chance, x, shape))()
        shape = g.run(picture)[0].shape[1:]
    if seed % 3 == 0:  # As `x.view(x.size(0), -1)` is exported.
        batch = g.add("Gather", g.add("Shape", x), np.int64(0))
        batch = g.with_setting(13, "Unsqueeze", batch, "axes", [0])
        x = g.add("Reshape", x, g.add("Concat", batch, [-1], axis=0))
    else:
        x = g.add("Flatten", g.add("Transpose", x, perm=[0, 2, 3, 1]) if seed % 3 == 1 else x)
    weight = g.learned(5, np.prod(shape)) / np.sqrt(np.prod(shape))
    x = g.add("Gemm", x, weight, g.learned(5), transB=1, alpha=chance.choice([1.0, 0.5]), beta=2.0)
    g.add(chance.choice(["Softmax", "LogSoftmax"]), x)
    return g, picture
