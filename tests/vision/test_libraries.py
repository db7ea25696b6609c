"""Against the real torchvision and timm. `make vision` gives these an environment."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from convscope import paths, settings
from convscope.zoo.data.folders import Folders
from convscope.zoo.input_spec import InputSpec
from convscope.zoo.library import from_settings
from tests.data.rows import shown

timm = pytest.importorskip("timm")
torchvision = pytest.importorskip("torchvision")
transforms = torchvision.transforms
pytestmark = pytest.mark.usefixtures("workdir")
CAT = paths.STATIC / "photos/cat.jpg"


def odd_pictures():
    random, exif = np.random.default_rng(0), Image.Exif()
    exif[274] = 6
    kinds = [
        *(("Z/a.png", "RGBA"), ("Z/B.png", "LA"), ("Z/c.png", "P"), ("Z/in/d.bmp", "1")),
        *(("10/a.jpg", "CMYK"), ("10/b.JPG", "RGB"), ("10/c.png", "I;16"), ("2/a.ppm", "RGB")),
        *(("2/b.pgm", "L"), ("a/a.webp", "RGBA"), ("a/b.tif", "RGB")),
    ]
    sizes = [(24, 24), (31, 57), (1300, 901), (9, 14)]
    for place, (name, mode) in enumerate(kinds):
        Path("val", name).parent.mkdir(parents=True, exist_ok=True)
        pixels = random.integers(0, 256, (*sizes[place % 4], 4), np.uint8)
        image = Image.fromarray(pixels).convert("L" if mode == "I;16" else "RGBA")
        image.convert(mode).save(Path("val", name), exif=exif)


@pytest.mark.filterwarnings("ignore:Palette images")
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("fit", ["crop", "none"])
def test_a_folder_gives_what_imagefolder_does(channels, fit):
    odd_pictures()
    steps = [transforms.Grayscale()] * (channels == 1)
    steps += [transforms.Resize(24 if fit == "crop" else (24, 24)), transforms.CenterCrop(24)]
    steps += [transforms.ToTensor(), transforms.Normalize(0.4, 0.2)]
    real = torchvision.datasets.ImageFolder("val", transforms.Compose(steps))
    ours = Folders(Path("val"), InputSpec((channels, 24, 24), "crop", (0.4,), (0.2,)), fit)
    assert (ours.match(None, 4), len(ours)) == (real.classes, len(real))
    for index, (tensor, label) in enumerate(real):
        np.testing.assert_allclose(ours.load(index)[0], tensor, atol=1e-6, err_msg=ours.name(index))
        assert ours.load(index)[1] == label


def small(**config):
    torch.manual_seed(0)
    return timm.create_model("test_resnet", num_classes=3, pretrained_cfg_overlay=config).eval()


def as_timm_has_it(net):
    with Image.open(CAT) as photo:
        return timm.data.create_transform(**timm.data.resolve_data_config(model=net))(photo)


@pytest.mark.parametrize("crop_mode", ["center", "squash", "border"])
def test_a_photo_is_prepared_by_timm_itself(crop_mode):
    net = small(crop_mode=crop_mode, crop_pct=0.8, label_names={"0": "猫", "2": "eel"})
    with shown(net) as client:
        np.testing.assert_allclose(client.activations(CAT)["input"], as_timm_has_it(net), atol=1e-5)
        assert client.describe()["classes"] == ["猫", "1", "eel"]


def opened(side, **flags):
    torch.save(small().state_dict(), "net.pt")
    model = "timm:create_model('test_resnet', num_classes=3)"
    given = settings.load(model=model, weights="net.pt", input_shape=[3, side, side], **flags)
    return from_settings(given).first


def test_a_timm_model_that_a_script_builds_has_its_config_for_photos_and_data():
    for name in "abc":
        Path("val", name).mkdir(parents=True)
        Path("val", name, "1.jpg").symlink_to(CAT)
    model, expected = opened(160, dataset="val"), as_timm_has_it(small())
    np.testing.assert_allclose(model.data.load(0)[0], expected, atol=1e-5)
    np.testing.assert_allclose(
        model.input_spec.from_file(CAT.read_bytes()).tensor, expected, atol=1e-5
    )


def test_with_another_shape_it_has_none_of_the_config():
    pixels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    Image.fromarray(pixels).save("x.png")
    tensor = opened(32).input_spec.from_file(Path("x.png").read_bytes()).tensor
    np.testing.assert_allclose(tensor, transforms.ToTensor()(pixels), atol=1e-6)


def test_a_checkpoint_may_hold_a_transform():
    saved = {"model": small().state_dict(), "transform": transforms.Compose([transforms.Resize(8)])}
    torch.save(saved, "saved.pt")
    model = "timm:create_model('test_resnet', num_classes=3)"
    found = from_settings(settings.load(model=model, weights="saved.pt", input_shape="3,32,32"))
    np.testing.assert_array_equal(
        found.first.network().weights("fc").weight, saved["model"]["fc.weight"]
    )
