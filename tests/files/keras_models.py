"""Random Keras architectures, and what Keras makes of an input in each of their layers.

It imports neither Keras nor convscope, so that it also runs beside Keras 2; see `keras_2.py`.
"""

import random

import numpy as np

ACTIVATIONS = (
    *("linear", "relu", "relu", "tanh", "sigmoid", "elu", "selu", "gelu", "swish", "mish"),
    *("softplus", "softsign", "hard_sigmoid", "leaky_relu", "relu6", "softmax"),
)


def _steps(layers, chance, x):
    """Each is a function of `x`."""
    _batch, rows, columns, channels = x.shape

    def pair(*options):
        return chance.choice(options), chance.choice(options)

    def window(**more):
        stride, is_dilated = chance.choice([1, 2, 2, 3]), chance.random() < 0.3
        own = {"dilation_rate": pair(1, 2)} if is_dilated else {"strides": stride}
        own |= {"padding": chance.choice(["same", "valid"]), "use_bias": chance.random() < 0.7}
        return own | {"kernel_size": pair(1, 2, 3), "activation": chance.choice(ACTIVATIONS)} | more

    def pool():
        return pair(2, 3), pair(1, 2), chance.choice(["same", "valid"])

    def branch():
        return layers.Conv2D(channels, pair(1, 2, 3), padding="same", activation="tanh")(x)

    def gate(x):
        means = layers.Dense(channels, activation="sigmoid")(layers.GlobalAveragePooling2D()(x))
        return layers.Multiply()([x, layers.Reshape((1, 1, channels))(means)])

    def twice(x):
        shared = layers.Conv2D(channels, 3, padding="same")
        return shared(layers.ReLU()(shared(x)))

    affine = {"center": chance.random() < 0.7, "scale": chance.random() < 0.7}
    groups = chance.choice([n for n in (1, 2, 3, channels) if channels % n == 0])
    merge = chance.choice([layers.Add, layers.Average, layers.Maximum, layers.Minimum])
    spread = [chance.uniform(0.5, 2) for _ in range(channels)]
    steps = [
        layers.BatchNormalization(epsilon=chance.choice([1e-3, 0.1]), **affine),
        layers.GroupNormalization(groups, **affine),
        layers.LayerNormalization(chance.choice([[1, 2], [1, 2, 3]] + [[3]] * 3 * (channels > 2))),
        layers.Activation(chance.choice(ACTIVATIONS[1:])),
        layers.ReLU(chance.choice([None, 0.5, 6]), *pair(0, 0.2)),
        chance.choice([layers.LeakyReLU, layers.ELU])(0.4),
        layers.PReLU(shared_axes=chance.choice([None, [1, 2], [1], [1, 2, 3]])),
        layers.Rescaling(1.5, -0.25),
        layers.Normalization(mean=spread[::-1], variance=spread, invert=chance.random() < 0.3),
        layers.ZeroPadding2D((pair(0, 1), pair(1, 2))),
        layers.Dense(chance.randint(2, 5), activation=chance.choice(ACTIVATIONS)),
        layers.Permute((2, 1, 3)),
        layers.Reshape((columns, rows, channels)),
        chance.choice([layers.Dropout, layers.SpatialDropout2D, layers.RandomRotation])(0.3),
        layers.Resizing(*pair(7, 10, 15), chance.choice(["bilinear", "nearest"]), groups > 1),
        lambda x: merge()([x, branch(), *[branch()] * chance.randint(0, 1)]),
        lambda x: chance.choice([layers.Subtract, layers.Multiply])()([x, branch()]),
        lambda x: layers.Concatenate(chance.choice([-1, -1, 1, 2]))([x, branch()]),
        gate,
        twice,
    ]
    if max(rows, columns) < 14:
        steps += [
            layers.UpSampling2D(
                pair(1, 2, 3), interpolation=chance.choice(["nearest", "bilinear"])
            ),
            *[layers.Conv2DTranspose(chance.randint(1, 4), **window())] * 2,
        ]
    if min(rows, columns) > 6:
        steps += [
            *[layers.Conv2D(groups * chance.randint(1, 3), **window(groups=groups))] * 4,
            layers.DepthwiseConv2D(depth_multiplier=chance.randint(1, 2), **window()),
            layers.SeparableConv2D(4, depth_multiplier=chance.randint(1, 2), **window()),
            *[layers.MaxPooling2D(*pool()), layers.AveragePooling2D(*pool())] * 2,
            layers.Cropping2D((pair(0, 1), pair(1, 2))),
            layers.CenterCrop(*pair(4, 5, 6)),
        ]
    return steps


def random_model(keras, seed):
    chance, layers = random.Random(seed), keras.layers
    x = picture = keras.Input((chance.randint(9, 16), chance.randint(9, 16), chance.choice([1, 3])))
    for _ in range(7):
        x = chance.choice(_steps(layers, chance, x))(x)
    ends = [
        layers.Flatten,
        layers.Flatten,
        layers.GlobalAveragePooling2D,
        layers.GlobalMaxPooling2D,
    ]
    x = (
        layers.Concatenate()([chance.choice(ends)()(x), layers.Flatten()(x)])
        if seed % 5 == 0
        else chance.choice(ends)()(x)
    )
    x = layers.Dense(6, activation="relu")(layers.BatchNormalization()(x))
    model = keras.Model(picture, layers.Dense(4, activation="softmax")(x))
    return shuffled(model, seed)


def shuffled(model, seed=0):
    """No weight keeps an initial value such as 0 or 1, which would hide its misuse."""
    noise = np.random.default_rng(seed)
    model.set_weights(
        [
            one if one.ndim > 1 and one.any() else one + noise.uniform(0.05, 0.4, one.shape)
            for one in model.get_weights()
        ]
    )
    return model


def picture_for(model, seed=0):
    return np.random.default_rng(seed).random(model.input_shape[1:], np.float32)


def layer_values(keras, model, picture):
    """By the name that convscope gives them, for each top layer that is called once."""
    named = {}
    for layer in model.layers[1:]:
        activation = getattr(layer, "activation", None)
        is_fused = activation and type(layer).__name__ != "Activation"
        fused = layer.get_config()["activation"] if is_fused else "linear"
        fused = fused["config"] if isinstance(fused, dict) else fused
        if len(layer._inbound_nodes) == 1:
            named[layer.name + f"_{fused}" * (fused != "linear")] = layer.output
    made = keras.Model(model.input, list(named.values())).predict_on_batch(picture[None])
    return {name: np.array(values[0]) for name, values in zip(named, made, strict=True)}


def nested_model(keras):
    """As transfer learning has it: a partly frozen base, shared layers, and arithmetic between."""
    layers = keras.layers
    x = inner = keras.Input((12, 12, 3))
    for place in range(3):
        x = layers.Conv2D(3, 3, padding="same", name=f"base_conv{place}", trainable=place != 1)(x)
        x = layers.BatchNormalization(name=f"base_norm{place}", trainable=place == 2)(x)
    base = keras.Model(inner, x, name="base")
    augment = keras.Sequential([layers.RandomFlip(), layers.RandomZoom(0.2)], name="augment")
    head = keras.Sequential(
        [layers.Flatten(), layers.Dense(5, activation=layers.LeakyReLU(0.1)), layers.Dense(3)]
    )
    picture = keras.Input((12, 12, 3))
    x = keras.applications.mobilenet_v2.preprocess_input(augment(picture))
    x = base(1 - base(x) * 0.5)
    x = layers.AveragePooling2D(5, 3, "same")(layers.Normalization()(x))
    x = layers.Conv2DTranspose(2, 3, 2, "same", output_padding=0)(x)
    x = layers.UpSampling2D(interpolation="bilinear")(x)
    return shuffled(keras.Model(picture, head(x)))
