"""A file that cannot be shown is refused in one sentence, and nothing beside it is read."""

import json
import pickle
import random
import shutil
import zipfile
from pathlib import Path

import h5py
import numpy as np
import onnx
import pytest

from convscope import limits
from convscope.errors import InvalidInput, TooLarge
from convscope.zoo.files.opening import open_file
from tests.files import onnx_models
from tests.files.checks import opened
from tests.files.onnx_models import Graph
from tests.support.sweeps import swept

SAVED = Path(__file__).with_name("saved")
pytestmark = pytest.mark.filterwarnings("ignore:::keras")


def refusal(path, kind=InvalidInput, **flags):
    with pytest.raises(kind) as caught:
        opened(path, **flags)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def with_config(path, change):
    """A copy of a sound file, whose config `change` has rewritten."""
    shutil.copy(SAVED / "nested.h5", path)
    with h5py.File(path, "r+") as file:
        config = json.loads(file.attrs["model_config"])
        change(config)
        file.attrs["model_config"] = json.dumps(config)
    return path


def layer_in(config, kind):
    return next(one for one in config["config"]["layers"] if one["class_name"] == kind)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("touched"),)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:ab\n", "git lfs pull"),
        (b"\x1c\0\0\0TFL3" + bytes(40), "TFLite file; give the Keras model"),
        (b"\x08\x01\x12\xb4\x81" + bytes(40), "SavedModel"),
        (pickle.dumps(Trap()), "a pickle, which could run any code"),
        (b"\n<!DOCTYPE html>", "a web page; download the raw file"),
        (b"", "but empty"),
        *(
            ((SAVED / f"nested.{end}").read_bytes()[:9000], "cut off")
            for end in ("h5", "keras", "onnx")
        ),
        ((SAVED / "nested-weights.h5").read_bytes(), "weights alone"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
@pytest.mark.parametrize("name", ["model.keras", "model.onnx"])
def test_a_file_is_known_by_its_content(workdir, name, content, words):
    Path(name).write_bytes(content)
    assert words in refusal(name)
    assert not Path("touched").exists()


@pytest.mark.parametrize("source", ["nested.h5", "nested.keras", "nested.onnx"])
@pytest.mark.parametrize("name", ["model.keras", "model.pt", "model", "a:b.py"])
def test_a_misnamed_file_opens(workdir, source, name):
    assert opened(shutil.copy(SAVED / source, name)).title == name


def test_what_is_no_model_file(workdir):
    Path("saved").mkdir()
    assert "is a folder" in refusal("saved")
    Path("saved/saved_model.pb").touch()
    assert "SavedModel" in refusal("saved")
    assert "There is no file model.h5" in refusal("model.h5")
    Path("cp.ckpt.index").touch()
    assert "TensorFlow's own format" in refusal(SAVED / "nested.h5", weights="cp.ckpt")


def test_code_in_a_keras_file_is_named_and_never_run(keras, workdir):
    class Doubler(keras.layers.Layer):
        def call(self, x):
            return 2 * x

    class Dense(Doubler):
        pass

    for layer, words in [
        (keras.layers.Lambda(lambda x: 2 * x, name="twice"), "'twice' is a Lambda"),
        (Doubler(name="twice"), "Doubler', which convscope does not know"),
        (Dense(name="twice"), "test_refusals.Dense'"),
        (keras.layers.Activation("sparsemax"), "the activation 'sparsemax'"),
        (keras.layers.LSTM(3), "'LSTM'"),
    ]:
        keras.Sequential([keras.Input((8, 8)), layer]).save("model.keras")
        assert words in refusal("model.keras")


@pytest.mark.parametrize("shape", [(13,), (16,), (100, 1), (8, 8, 5), (4, 8, 8, 3)])
def test_a_model_that_takes_no_picture(keras, workdir, shape):
    keras.Sequential([keras.Input(shape), keras.layers.Dense(2)]).save("model.h5")
    assert "which are no picture" in refusal("model.h5")


def test_a_batch_norm_that_goes_on_training(keras, workdir):
    first, norm = keras.Input((8, 8, 1)), keras.layers.BatchNormalization()
    keras.Model(first, keras.Sequential([norm], name="base")(first, training=True)).save("model.h5")
    assert "'base' is called with training=True" in refusal("model.h5")


def test_a_model_of_two_inputs(keras, workdir):
    inputs = [keras.Input((8, 8, 1)), keras.Input((8, 8, 1))]
    keras.Model(inputs, keras.layers.Add()(inputs)).save("model.h5")
    assert "takes 2 inputs" in refusal("model.h5")


def test_an_unknown_onnx_operation_or_opset(tmp_path):
    g = Graph([1, 1, 8, 8])
    g.add("Sin", "picture")
    assert "'Sin_0' is the operation 'Sin'" in refusal(g.saved(tmp_path / "model.onnx"))
    g.opset = 6
    assert "opset 6" in refusal(g.saved(tmp_path / "model.onnx"))


@pytest.mark.parametrize("way", ["../weights", "absolute", "link", "linked/weights", "missing"])
def test_onnx_weights_come_from_the_files_own_folder_alone(tmp_path, way):
    g = Graph([1, 1, 8, 8])
    g.add("Gemm", g.add("Flatten", "picture"), g.learned(64, 3))
    (folder := tmp_path / "own").mkdir()
    path = folder / "model.onnx"
    onnx.save(g.model(), path, save_as_external_data=True, location="weights", size_threshold=0)
    assert len(opened(path).classes) == 3
    outside = (folder / "weights").rename(tmp_path / "weights")
    (folder / "link").symlink_to(outside)
    (folder / "linked").symlink_to(tmp_path)
    stored = onnx.load(path, load_external_data=False)
    stored.graph.initializer[0].external_data[0].value = str(outside) if way == "absolute" else way
    path.write_bytes(stored.SerializeToString())
    assert "must be a file in the model's own folder" in refusal(path)


@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_hdf5_weights_come_from_the_file_alone(tmp_path, way):
    path = shutil.copy(SAVED / "caffe.h5", tmp_path)
    with h5py.File(other := tmp_path / "other.h5", "w") as file:
        file["secret"] = np.ones(2, np.float32)
    with h5py.File(path, "r+") as file:
        key = next(f"model_weights/{n}/{n}/bias:0" for n in file["model_weights"] if "conv" in n)
        del file[key]
        if way == "link":
            file[key] = h5py.ExternalLink(str(other), "secret")
        elif way == "storage":
            file.create_dataset(key, (2,), "f4", external=[(str(other), 0, 8)])
        else:
            layout = h5py.VirtualLayout((2,), "f4")
            layout[:] = h5py.VirtualSource(str(other), "secret", (2,))
            file.create_virtual_dataset(key, layout)
    assert ("damaged" if way == "link" else "another file") in refusal(path)


def test_a_small_file_that_asks_for_much_is_refused_before_that_is_made(tmp_path):
    path = shutil.copy(SAVED / "caffe.h5", tmp_path)
    with h5py.File(path, "r+") as file:
        key = next(f"model_weights/{n}/{n}/bias:0" for n in file["model_weights"] if "conv" in n)
        del file[key]
        file.create_dataset(key, (10**12,), "f4", chunks=(1000,))
    assert "bytes of weights" in refusal(path, TooLarge)

    def enlarge(config):
        layer_in(config, "UpSampling2D")["config"]["size"] = [10**5, 10**5]

    assert "limits are" in refusal(with_config(tmp_path / "wide.h5", enlarge), TooLarge)
    g = Graph([1, 1, 8, 8])
    g.add("Add", "picture", g.add("ConstantOfShape", [10**6, 10**6]))
    assert "bytes of weights" in refusal(g.saved(tmp_path / "model.onnx"), TooLarge)


def test_a_file_past_the_limit_is_not_read(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "model.keras", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("model.weights.h5", bytes(100_000))
    monkeypatch.setattr(limits, "MODEL_BYTES", 10_000)
    assert "unpacks to more than 10,000" in refusal(path, TooLarge)
    assert "may have 10,000" in refusal(SAVED / "nested.onnx", TooLarge)


ODD = (
    None,
    -1,
    0,
    1,
    2,
    7,
    10**9,
    0.5,
    "same",
    "",
    [],
    [0],
    [-3, 10**6],
    {},
    [[1, 2], [3, 4]],
    True,
)


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def opens_or_is_refused(path):
    """1 if it opens. Anything but a refusal is a fault."""
    try:
        if np.prod(open_file(path, None).module.shape) < 10**5:
            opened(path, pixels="0..1")
    except InvalidInput:
        return 0
    return 1


@pytest.mark.parametrize("tries", [40, swept(200)])
def test_fuzzed_keras_configs(tmp_path, tries):
    def change(config):
        holder, key = chance.choice(list(places_in(config)))
        holder[key] = chance.choice(ODD)

    chance = random.Random(0)
    count = sum(opens_or_is_refused(with_config(tmp_path / "m.h5", change)) for _ in range(tries))
    assert 0.1 < count / tries < 0.95


def test_fuzzed_onnx_graphs(tmp_path):
    chance, count = random.Random(0), 0
    for seed in range(30):
        graph = onnx_models.random_graph(seed)[0]
        for _ in range(10):
            stored = graph.model()
            node, number = chance.choice(stored.graph.node), chance.choice([-9, -1, 0, 2, 10**9])
            tensor = chance.choice(stored.graph.initializer)
            if node.attribute and chance.random() < 0.6:
                own = chance.choice(node.attribute)
                own.i, own.f, own.ints[-1:] = number, number, [number] * bool(own.ints)
            elif tensor.dims and chance.random() < 0.5:
                tensor.dims[0] = number
            else:
                node.op_type = chance.choice(stored.graph.node).op_type
            (path := tmp_path / "model.onnx").write_bytes(stored.SerializeToString())
            count += opens_or_is_refused(path)
    assert 20 < count < 280


@pytest.mark.parametrize("name", ["caffe.h5", "nested.keras", "nested.onnx"])
def test_fuzzed_bytes(tmp_path, name):
    chance, count = random.Random(0), 0
    for _ in range(100):
        content = bytearray((SAVED / name).read_bytes())
        for _ in range(chance.choice([1, 1, 8])):
            content[chance.randrange(len(content))] = chance.randrange(256)
        (path := tmp_path / name).write_bytes(content)
        count += opens_or_is_refused(path)
    assert count < 100
