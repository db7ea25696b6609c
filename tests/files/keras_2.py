"""Writes the files in `saved/`, with their answers. It needs TensorFlow 2.15 and tf2onnx:

python -m tests.files.keras_2 tests/files/saved
"""

import sys
from pathlib import Path

import numpy as np

from tests.files import keras_models


def write(folder):
    import tf2onnx
    from tensorflow import keras

    keras.utils.set_random_seed(0)
    model = keras_models.nested_model(keras)
    picture = 255 * keras_models.picture_for(model)
    answers = {"picture": picture, "nested": model.predict_on_batch(picture[None])[0]}
    for name in ("nested.h5", "nested.keras"):
        model.save(folder / name)
    model.save_weights(folder / "nested-weights.h5")
    tf2onnx.convert.from_keras(model, output_path=str(folder / "nested.onnx"))

    first = keras.Input(picture.shape)
    x = keras.layers.Conv2D(2, 3)(keras.applications.resnet50.preprocess_input(first))
    caffe = keras.Model(first, keras.layers.GlobalAveragePooling2D()(x))
    caffe.save(folder / "caffe.h5")
    answers["caffe"] = caffe.predict_on_batch(picture[None])[0]
    np.savez(folder / "answers.npz", **answers)


if __name__ == "__main__":
    write(Path(sys.argv[1]))
