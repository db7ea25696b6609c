"""LeNet, but the first filter of conv1 has a bias of −100."""

import safetensors.torch

from convscope import paths
from convscope.network.capture import Network
from convscope.zoo import architectures
from convscope.zoo.model import Model
from convscope.zoo.stored import built_in


def with_dead_filter():
    usual, module = built_in("lenet"), architectures.lenet()
    module.load_state_dict(safetensors.torch.load_file(paths.MODELS / "lenet/weights.safetensors"))
    module.conv1.bias.data[0] = -100
    network = Network(module.eval(), usual.input_spec.shape)
    return Model("lenet", usual.title, network, usual.input_spec, usual.classes)
