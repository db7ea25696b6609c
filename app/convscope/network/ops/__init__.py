"""A module for each operation: how its torch calls are recognised, its fields, and its working.

To add one, write its module and list its class here.
"""

from convscope.network.ops.activation import Activation, Relu
from convscope.network.ops.add import Add
from convscope.network.ops.attention import Attention
from convscope.network.ops.base import Call, Operation
from convscope.network.ops.batchnorm import BatchNorm
from convscope.network.ops.concat import Concat
from convscope.network.ops.constant import Arithmetic, ClassToken
from convscope.network.ops.conv import Conv
from convscope.network.ops.flatten import Flatten
from convscope.network.ops.input import Input
from convscope.network.ops.linear import Linear
from convscope.network.ops.matmul import Matmul
from convscope.network.ops.mean import Mean
from convscope.network.ops.merge import Merge
from convscope.network.ops.multiply import Multiply
from convscope.network.ops.norm import GroupNorm, LayerNorm, ResponseNorm
from convscope.network.ops.other import Other
from convscope.network.ops.pad import Pad
from convscope.network.ops.pool import Pool
from convscope.network.ops.prelu import Prelu
from convscope.network.ops.rescale import Rescale
from convscope.network.ops.reshape import Reshape
from convscope.network.ops.softmax import LogSoftmax, Softmax
from convscope.network.ops.transposed_conv import TransposedConv
from convscope.network.ops.upsample import Upsample

OPERATIONS: tuple[type[Operation], ...] = (
    Input,
    Conv,
    Relu,
    Pool,
    Pad,
    Flatten,
    Linear,
    BatchNorm,
    Add,
    Multiply,
    Concat,
    Softmax,
    LogSoftmax,
    Activation,
    Reshape,
    LayerNorm,
    GroupNorm,
    Arithmetic,
    ClassToken,
    Mean,
    Matmul,
    Attention,
    TransposedConv,
    Upsample,
    Merge,
    Rescale,
    Prelu,
    ResponseNorm,
    Other,  # It takes any call, so it comes last.
)


def recognise(call: Call) -> Operation:
    return next(layer for operation in OPERATIONS if (layer := operation.recognise(call)))
