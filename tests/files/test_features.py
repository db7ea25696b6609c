"""A file's model has every feature, from each command."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from typer.testing import CliRunner

from convscope import settings
from convscope.cli import app
from convscope.errors import InvalidInput
from convscope.web.serving.pinning import pin, pinned_in
from tests.data.rows import built, described, grown, served, shares, shown
from tests.files import keras_models
from tests.files.checks import assert_agrees, opened

pytestmark = [pytest.mark.usefixtures("workdir"), pytest.mark.filterwarnings("ignore:::keras")]
PICTURES = np.random.default_rng(0).integers(0, 256, (12, 12, 12, 3)).astype(np.float32)


def small(keras, activation="relu"):
    layers = keras.layers
    parts = [
        layers.Rescaling(1 / 255),
        layers.Conv2D(4, 3, 2, "same", activation=activation, name="conv"),
    ]
    head = [layers.Flatten(), layers.Dense(3, activation="softmax", name="head")]
    return keras_models.shuffled(keras.Sequential([keras.Input((12, 12, 3)), *parts, *head]))


def tensor_of(picture):
    return picture.transpose(2, 0, 1).tolist()


def test_gradients_edits_and_a_dense_units_maps_are_those_of_keras(keras):
    theirs, given = small(keras), {"tensor": tensor_of(PICTURES[0])}
    theirs.save("model.keras")
    picture = torch.tensor(PICTURES[:1], requires_grad=True)
    (-theirs(picture)[0, 1].log()).backward()
    with served({"model": "model.keras"}) as api:
        reply = api.post("gradients", params={"label": 1}, json=given).json()
        found = {layer["name"]: layer for layer in reply["layers"]}
        assert_agrees(np.array(found["input"]["values"]), picture.grad[0].permute(2, 0, 1).numpy())
        kernel = theirs.get_layer("head").kernel.value
        assert_agrees(np.array(found["head"]["weight"]), kernel.grad.T.numpy())
        maps = api.post("layers/head/filters/2/maps", json=given).json()
        folded = kernel[:, 2].detach().reshape(6, 6, 4).permute(2, 0, 1).numpy()
        np.testing.assert_allclose(maps["weight"], folded, 1e-6)
        for method in ("gradcam", "integrated-gradients", "occlusion"):
            assert api.post("attribution", params={"method": method}, json=given).is_success
        weights = theirs.get_layer("conv").get_weights()
        theirs.get_layer("conv").set_weights([one * [1, 0, 1, 1] for one in weights])
        edited = shares(api, **given, edits=[{"layer": "conv", "filter": 1, "off": True}])
        assert_agrees(np.array(edited), theirs.predict_on_batch(PICTURES[:1])[0])


@pytest.mark.parametrize(
    "pattern",
    ["model.{epoch:02d}-{loss:.2f}.keras", "cp-{epoch:04d}.weights.h5", "run_{epoch}.h5"],
)
def test_the_files_of_model_checkpoint(keras, pattern):
    theirs, answers = small(keras), []
    theirs.save("model.keras")
    theirs.compile("adam", "sparse_categorical_crossentropy")
    callbacks = [
        keras.callbacks.ModelCheckpoint(f"run/{pattern}", save_weights_only="weights" in pattern),
        keras.callbacks.LambdaCallback(
            on_epoch_end=lambda *_: answers.append(theirs.predict_on_batch(PICTURES[:1])[0])
        ),
    ]
    Path("run").mkdir()
    early = served({"model": "model.keras"}, checkpoints="run")
    theirs.fit(PICTURES, np.arange(12) % 3, epochs=3, callbacks=callbacks, verbose=0)
    given = {"tensor": tensor_of(PICTURES[0])}
    whole = (last := max(Path("run").iterdir())).read_bytes()
    for cut in (0, 100, len(whole) // 2, len(whole) - 1):
        last.write_bytes(whole[:cut])
        assert grown(early)["steps"] == [1, 2]
    last.write_bytes(whole)
    assert grown(early)["steps"] == [1, 2, 3]
    assert_agrees(np.array(shares(early, **given)), answers[2])
    with served({"model": "model.keras"}, checkpoints="run") as api:
        assert described(api)["steps"] == [1, 2, 3]
        for step, expected in enumerate(answers, 1):
            reply = api.post("predict", params={"step": step}, json=given).json()
            assert_agrees(np.array(reply["probabilities"]), expected)
    first = min(Path("run").iterdir())
    with served({"model": "model.keras"}, weights=first) as api:
        assert_agrees(np.array(shares(api, **given)), answers[0])
    with shown(theirs, checkpoints="run") as client:
        assert_agrees(client.predict(given, step=1).probabilities, answers[0])


def test_layers_alone_take_their_weights_from_a_run(keras, tmp_path_factory):
    Path("model.json").write_text((theirs := small(keras)).to_json())
    theirs.save_weights("1.weights.h5")
    Path("2.weights.h5").touch()
    folder = tmp_path_factory.mktemp("pinned")
    pin(settings.load(model="model.json", checkpoints="."), folder)
    Path("1.weights.h5").unlink()
    bias = pinned_in(folder).first.network().weights("head").bias
    np.testing.assert_allclose(bias, theirs.get_layer("head").get_weights()[1])


def test_the_softmax_of_a_keras_model_is_not_blamed_for_a_missed_class(keras):
    theirs = small(keras)
    theirs.get_layer("head").bias.assign([0, 0, -1000])
    pictures = np.random.default_rng(0).uniform(0, 255, (90, 12, 12, 3)).astype(np.float32)
    labels = theirs.predict_on_batch(pictures).argmax(1)
    labels[:20] = 2
    with shown(theirs, data=(pictures, labels)) as client:
        (said,) = client.survey()["findings"]
    assert "never predicts '2', which 20 of" in said


def test_a_run_passes_over_the_other_frameworks_files():
    net, flags = built()
    Path("run").mkdir()
    for epoch in (1, 2):
        torch.save(net.state_dict(), f"run/epoch{epoch}.pt")
    Path("run/epoch2.onnx").touch()
    with served(flags, checkpoints="run") as api:
        assert described(api)["steps"] == [1, 2]


def test_workers_keep_the_weights_that_the_file_had_at_the_start(keras, tmp_path):
    (theirs := small(keras)).save("best.keras")
    kernel = theirs.get_layer("head").get_weights()[0]
    pin(settings.load(model="best.keras"), tmp_path)
    theirs.set_weights([2 * one for one in theirs.get_weights()])
    theirs.save("best.keras")
    found = pinned_in(tmp_path).first.network().weights("head").weight
    np.testing.assert_array_equal(found, kernel.T)


def test_another_models_weights_are_refused(keras):
    small(keras).save("model.keras")
    small(keras, "tanh").save("tanh.keras")
    keras_models.random_model(keras, 0).save_weights("other.weights.h5")
    with pytest.raises(InvalidInput, match="a model with other layers"):
        opened("model.keras", weights="tanh.keras")
    with pytest.raises(InvalidInput, match=r"another model's|do not fit"):
        opened("model.keras", weights="other.weights.h5")


def test_show_takes_a_keras_model_with_its_own_arrays(keras):
    theirs = small(keras)
    labels = theirs.predict_on_batch(PICTURES).argmax(1)
    with shown(theirs, data=(PICTURES, labels)) as client:
        assert client.survey()["correct"] == 12
    with shown(theirs, PICTURES[:2]) as client:
        found = client.predict({"sample": "example-1"}).probabilities
        assert_agrees(found, theirs.predict_on_batch(PICTURES[1:2])[0])
    with (
        pytest.raises(InvalidInput, match="no weights yet"),
        shown(keras.Sequential([keras.layers.Dense(2)])),
    ):
        pass


def test_predict_export_and_show_take_a_file(keras):
    theirs = small(keras)
    theirs.save("model.h5")
    Image.fromarray(PICTURES[0].astype(np.uint8)).save("a.png")
    expected = theirs.predict_on_batch(PICTURES[:1])[0]
    said = CliRunner().invoke(app, ["predict", "a.png", "--model", "model.h5"])
    assert said.stdout == f"a.png: {expected.argmax()} ({expected.max():.1%})\n"
    assert "put --model" in str(CliRunner().invoke(app, ["predict", "a.png", "model.h5"]).exception)
    with shown(Path("model.h5")) as client:
        assert_agrees(client.predict("a.png").probabilities, expected)
    assert CliRunner().invoke(app, ["export", "site", "--model", "model.h5"]).exit_code == 0
    assert "model.h5" in Path("site/index.html").read_text("utf-8")
