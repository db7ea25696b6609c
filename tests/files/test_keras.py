"""Keras files give what Keras gives, in every layer."""

import json
import shutil
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest

import convscope
from convscope.errors import InvalidInput
from convscope.web.pages.networks import obstacle
from tests.engine.page import ask, assert_near
from tests.engine.test_rules import RUN
from tests.files import keras_models
from tests.files.checks import assert_agrees, assert_as_in_keras, assert_explained, opened
from tests.support.sweeps import swept_but

SAVED = Path(__file__).with_name("saved")
pytestmark = pytest.mark.filterwarnings("ignore:::keras")


def logits(model, picture):
    network = model.network()
    return network.capture(np.ascontiguousarray(picture.transpose(2, 0, 1)))[network.logits]


def answer(theirs, picture):
    return np.array(theirs.predict_on_batch(picture[None])[0])


@pytest.mark.parametrize("seed", swept_but(range(60), *range(20)))
def test_a_random_architecture(keras, tmp_path, seed):
    theirs = keras_models.random_model(keras, seed)
    theirs.save(path := tmp_path / ("model.h5" if seed % 2 else "model.keras"))
    picture, model = keras_models.picture_for(theirs), opened(path)
    values = assert_as_in_keras(model, picture, keras_models.layer_values(keras, theirs, picture))
    assert_explained(model, values)
    if (seed < 12 or seed >= 20) and not obstacle(model):  # The later ones are sweeps.
        case = {"input": values["input"].tolist(), "start": model.network().logits, "grad": [1] * 4}
        (found,) = ask(model, RUN, [case])
        for name, expected in values.items():
            assert_near(found["run"][name]["values"], expected, 2e-4, name)


APPLICATIONS = [
    *("VGG16", "ResNet50", "ResNet50V2", "MobileNet", "MobileNetV2", "MobileNetV3Small"),
    *("EfficientNetB0", "EfficientNetV2B0", "DenseNet121", "InceptionV3", "Xception"),
]


@pytest.mark.parametrize("name", swept_but(APPLICATIONS, "MobileNetV2", "MobileNetV3Small"))
def test_an_architecture_of_keras_applications(keras, tmp_path, name):
    side = 75 if "ception" in name else 64 if "V3" in name else 32
    theirs = getattr(keras.applications, name)(weights=None, input_shape=(side, side, 3), classes=7)
    keras_models.shuffled(theirs).save(path := tmp_path / "model.keras")
    picture, model = 255 * keras_models.picture_for(theirs), opened(path)
    expected = keras_models.layer_values(keras, theirs, picture)
    assert_as_in_keras(model, picture, expected)
    assert "other" not in {layer.kind for layer in model.network().layers.values()}
    has_rescaling = name.startswith(("Efficient", "MobileNetV3"))
    assert model.input_spec.range == ("0..255" if has_rescaling else "0..1")


def test_six_layers_are_six_layers_and_their_activations(keras, tmp_path):
    layers = keras.layers
    theirs = keras.Sequential(
        [
            keras.Input((14, 14, 3)),
            layers.RandomFlip(),
            layers.Conv2D(4, 3, 2, "same", activation="relu", name="conv2d"),
            layers.MaxPooling2D(padding="same", name="type"),
            layers.Conv2D(4, 2, padding="same", name="file"),
            layers.Flatten(name="flatten"),
            layers.Dropout(0.5),
            layers.Dense(8, activation="tanh", name="隐藏 层"),
            layers.Dense(3, activation="softmax", name="dense"),
        ]
    )
    theirs.save(path := tmp_path / "model.keras")
    model = opened(path)
    assert list(model.network().layers) == [
        *("input", "conv2d", "conv2d_relu", "type", "file_2", "flatten", "_", "__tanh"),
        *("dense", "dense_softmax"),
    ]
    kernel, _bias = theirs.layers[-2].get_weights()
    np.testing.assert_array_equal(model.network().weights("_").weight, kernel.T)
    assert model.network().parameters == theirs.count_params()


@pytest.mark.parametrize("suffix", ["h5", "keras"])
def test_nested_models_with_shared_and_frozen_layers(keras, tmp_path, suffix):
    theirs = keras_models.nested_model(keras)
    theirs.save(path := tmp_path / f"model.{suffix}")
    picture, model = 255 * keras_models.picture_for(theirs), opened(path)
    assert_agrees(logits(model, picture), answer(theirs, picture))
    layers = model.network().layers
    assert layers["base_conv0"].group == ("base",)
    assert layers["base_conv0"].weight is layers["base_conv0_2"].weight
    assert (model.input_spec.range, model.input_spec.source) == ("0..255", "file")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        *((name, {}) for name in ("nested.h5", "nested.keras", "nested.onnx", "caffe.h5")),
        ("nested.keras", {"weights": SAVED / "nested-weights.h5"}),
    ],
)
def test_a_file_of_keras_2(name, flags):
    with np.load(SAVED / "answers.npz") as answers:
        found = logits(opened(SAVED / name, **flags), answers["picture"])
        assert_agrees(found, answers[name.partition(".")[0]])


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_keras_2_13_skips_numbers_and_names_its_layers_otherwise(tmp_path, separator):
    with zipfile.ZipFile(SAVED / "nested.keras") as archive:
        archive.extractall(tmp_path)
    with h5py.File(tmp_path / "model.weights.h5", "r+") as file:
        file.move("layers/sequential_1/layers/dense_1", "layers/sequential_1/layers/dense_2")
        for name in list(file["layers"]):
            file.move(f"layers/{name}", f"_layer_checkpoint_dependencies{separator}{name}")
    with zipfile.ZipFile(path := tmp_path / "model.keras", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("config.json", "metadata.json", "model.weights.h5"):
            archive.write(tmp_path / name, name)
    with np.load(SAVED / "answers.npz") as answers:
        assert_agrees(logits(opened(path), answers["picture"]), answers["nested"])


def test_arithmetic_as_tensorflow_2_3_saved_it(tmp_path):
    with h5py.File(path := shutil.copy(SAVED / "nested.h5", tmp_path), "r+") as file:
        config = json.loads(file.attrs["model_config"])
        layer = next(one for one in config["config"]["layers"] if "truediv" in one["name"])
        own = {"name": layer["name"], "node_def": {"op": "RealDiv"}, "constants": {"1": 127.5}}
        calls = [[[*layer["inbound_nodes"][0][:3], {}]]]
        layer |= {"class_name": "TensorFlowOpLayer", "config": own, "inbound_nodes": calls}
        file.attrs["model_config"] = json.dumps(config)
    with np.load(SAVED / "answers.npz") as answers:
        assert_agrees(logits(opened(path), answers["picture"]), answers["nested"])


def test_preprocessing_for_caffe_within_the_model(keras, tmp_path):
    first = keras.Input((8, 8, 3))
    x = keras.layers.Conv2D(2, 3)(keras.applications.vgg16.preprocess_input(first))
    theirs = keras.Model(first, keras.layers.GlobalAveragePooling2D()(x))
    theirs.save(path := tmp_path / "model.keras")
    picture, model = 255 * keras_models.picture_for(theirs), opened(path)
    assert_agrees(logits(model, picture), answer(theirs, picture))
    assert model.input_spec.range == "0..255"


def test_channels_first(keras, tmp_path):
    layers, first = keras.layers, {"data_format": "channels_first"}
    parts = [layers.Conv2D(4, 3, **first), layers.BatchNormalization(1), layers.MaxPool2D(**first)]
    theirs = keras.Sequential([keras.Input((3, 10, 12)), *parts, layers.Flatten(**first)])
    keras_models.shuffled(theirs).save(path := tmp_path / "model.keras")
    picture = keras_models.picture_for(theirs)
    assert_agrees(logits(opened(path), picture.transpose(1, 2, 0)), answer(theirs, picture))


@pytest.mark.parametrize(
    ("shape", "flags", "inner"),
    [
        ((100,), {}, None),
        ((100,), {}, (10, 10, 1)),
        ((10, 10), {}, None),
        ((300,), {"input_shape": "3,10,10"}, (10, 10, 3)),
        ((None, None, 3), {"input_shape": "10x10x3"}, None),
    ],
)
def test_the_forms_of_an_input(keras, tmp_path, shape, flags, inner):
    layers = keras.layers
    middle = [layers.Reshape(inner), layers.Conv2D(2, 3)] if inner else []
    end = layers.GlobalMaxPooling2D() if None in shape else layers.Flatten()
    theirs = keras.Sequential([keras.Input(shape), *middle, end, layers.Dense(4)])
    theirs.save(path := tmp_path / "model.h5")
    picture = np.random.default_rng(0).random((10, 10, 3 if flags else 1), np.float32)
    expected = answer(theirs, picture if None in shape else picture.reshape(shape))
    assert_agrees(logits(opened(path, **flags), picture), expected)
    if flags:
        with pytest.raises(InvalidInput, match="--input-shape 3,"):
            opened(path)


def test_the_json_of_a_model_takes_its_weights(keras, tmp_path):
    theirs = keras_models.random_model(keras, 1)
    (path := tmp_path / "model.json").write_text(theirs.to_json())
    theirs.save_weights(weights := tmp_path / "model.weights.h5")
    picture = keras_models.picture_for(theirs)
    model = opened(path, weights=weights)
    assert_as_in_keras(model, picture, keras_models.layer_values(keras, theirs, picture))
    with pytest.raises(InvalidInput, match="layers alone; give their weights with --weights"):
        opened(path)


def test_each_real_file_gives_its_frameworks_answer(data):
    """Those that need another range than 0..1 never have that passed off as known."""
    folder = data / "models"
    for case in map(json.loads, (folder / "models.jsonl").read_text("utf-8").splitlines()):
        model, shape, name = opened(folder / case["file"]), case["input_shape"], case["file"]
        given = case["scale"] * (0.5 + 0.5 * np.sin(0.37 * np.arange(np.prod(shape))))
        is_last = case["channels_last"] and len(shape) == 3
        given = given.reshape(shape).transpose(2, 0, 1) if is_last else given
        network, spec = model.network(), model.input_spec
        values = network.capture(np.float32(given.reshape(spec.shape)))
        output = values[network.steps[-1].layer.name]
        output = output.transpose(1, 2, 0) if is_last and output.ndim == 3 else output
        assert_agrees(output.ravel()[:1000], np.array(case["output"]), name)
        assert not {"other", "reshape"} & {layer.kind for layer in network.layers.values()}, name
        if case["trained_on"] not in ("unknown", "mean/std") and spec.source != "assumed":
            assert spec.range == case["trained_on"].replace("0-", "0.."), name


def test_a_nested_models_dictionary_of_outputs_goes_by_sorted_keys(keras, tmp_path):
    layers, inner, first = keras.layers, keras.Input((8, 8, 1)), keras.Input((8, 8))
    base = keras.Model(inner, {key: layers.Dense(3)(layers.Flatten()(inner)) for key in "za"})
    made = base(first[..., None])
    theirs = keras.Model(first, layers.Subtract()([made["z"], made["a"]]))
    theirs.save(path := tmp_path / "model.keras")
    picture = keras_models.picture_for(theirs)
    assert_agrees(logits(opened(path), picture[..., None]), answer(theirs, picture))


def test_a_mask_may_end_in_a_log_softmax_and_a_scan_has_no_usual_range(keras, tmp_path):
    x = keras.layers.Rescaling(1 / 65535)(first := keras.Input((8, 8, 1)))
    theirs = keras.Model(first, keras.layers.Conv2D(3, 3, activation="log_softmax")(x))
    theirs.save(path := tmp_path / "model.keras")
    picture, model = 65535 * keras_models.picture_for(theirs), opened(path)
    values = assert_as_in_keras(model, picture, keras_models.layer_values(keras, theirs, picture))
    assert_explained(model, values)
    assert model.input_spec.source == "assumed"


def test_activations_of_a_model_and_of_its_file_take_an_array_as_keras_does(keras, tmp_path):
    layers = keras.layers
    parts = [layers.Conv2D(4, 3, activation="relu"), layers.Flatten(), layers.Dense(3, name="end")]
    theirs = keras.Sequential([keras.Input((8, 8, 3)), layers.Rescaling(1 / 255), *parts])
    theirs.save(path := tmp_path / "model.keras")
    picture = np.random.default_rng(0).random((8, 8, 3), np.float32)
    for model, given in ((theirs, picture), (theirs, picture[None]), (path, picture)):
        found = convscope.activations(model, given)["end"]
        np.testing.assert_allclose(found, answer(theirs, picture), atol=1e-6)
