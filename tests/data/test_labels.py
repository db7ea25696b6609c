"""`--data` as people have it: how its pictures are read, and where their labels come from."""

from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image

from convscope import InvalidInput
from tests.data.rows import ROWS, built, described, filled, loaded, picture, score, served, shares

pytestmark = pytest.mark.usefixtures("workdir")
TWELVE = [str(number) for number in range(1, 13)]


def notes(api):
    return " ".join(api.get("survey").json()["notes"])


@pytest.mark.parametrize(
    "pattern",
    [
        *("{name}/{copy}.png", "{name}/{copy}.ppm", "{name}/2020/{copy}.bmp"),
        *("{name}.{copy}.png", "train/{name}_{copy}.png", "{name} ({copy}).png"),
    ],
)
def test_labels_come_from_folders_or_from_names(pattern):
    filled("val", names := ["cat", "dog", "sea_lion"], pattern)
    api = served(built()[1], dataset="val")
    assert (score(api), described(api)["classes"]) == ([18, 18], names)


def test_a_split_may_be_made_of_links():
    filled("all", "abc")
    for file in Path("all").glob("*/*"):
        Path("val", file.parent.name).mkdir(parents=True, exist_ok=True)
        Path("val", file.parent.name, file.name).symlink_to(file.absolute())
    assert score(served(built()[1], dataset="val")) == [18, 18]


@pytest.mark.parametrize("order", [sorted(TWELVE), TWELVE])
@pytest.mark.parametrize(
    "names",
    [None, "".join(f"{n},plant-{n}\n" for n in TWELVE), str({n: f"plant-{n}" for n in TWELVE})],
)
def test_the_labels_decide_the_order_of_numbered_folders(order, names):
    filled("val", order)
    Path("names.txt").write_text(names or "")
    api = served(built(12)[1], dataset="val", classes=names and "names.txt")
    assert described(api)["classes"] == [f"plant-{n}" if names else n for n in order]
    assert score(api) == [72, 72]
    assert f"order ({', '.join(order[:4])}, …). That way the model reads 100%" in notes(api)


def test_numbered_folders_may_be_the_indices_of_plain_names():
    filled("val", range(12))
    Path("names.txt").write_text("\n".join("abcdefghijkl"))
    api = served(built(12)[1], dataset="val", classes="names.txt")
    assert (score(api), described(api)["classes"]) == ([72, 72], [*"abcdefghijkl"])


def test_an_order_that_the_labels_do_not_settle_is_called_an_assumption():
    filled("val", TWELVE)
    api = served(built(12, end="0 * z")[1], dataset="val")
    assert described(api)["classes"] == sorted(TWELVE)
    assert "This is an assumption" in notes(api)


@pytest.mark.parametrize(
    ("fit", "tall"),
    [
        ("none", ROWS.repeat_interleave(2, 2)),
        ("crop", torch.nn.functional.pad(ROWS, (0, 0, 6, 6))),
    ],
)
def test_the_labels_decide_between_cutting_and_stretching(fit, tall):
    filled("val", "abc", rows=tall)
    api = served(built()[1], dataset="val")
    assert (score(api), described(api)["fit"]) == ([18, 18], fit)
    assert "That way the model reads 100%" in notes(api)
    uploaded = api.post("predict", content=Path("val/b/0.png").read_bytes()).json()
    assert uploaded["probabilities"] == pytest.approx(shares(api, sample="data-6"), abs=1e-5)
    assert not notes(served(built()[1], dataset="val", fit="crop"))


@pytest.mark.parametrize("kind", ["transparent", "turned", "grey"])
def test_a_picture_is_read_as_imagefolder_does_and_so_is_its_upload(kind):
    filled("val", "abc")
    path = Path("val/a/x.jpg" if kind == "turned" else "val/a/x.png")
    pixels, exif = np.zeros((12, 12, 4), np.uint8), Image.Exif()
    pixels[0], exif[274] = (100, 100, 100, 255), 6
    image = Image.fromarray(pixels) if kind == "transparent" else picture(ROWS[0])
    image.save(path, **({"exif": exif} if kind == "turned" else {}))
    net, flags = built(3, 1 if kind == "grey" else 3)
    expected = net(loaded(path, "L" if kind == "grey" else "RGB")).softmax(1)[0].tolist()
    api = served(flags, dataset="val")
    assert shares(api, sample="data-6") == pytest.approx(expected)
    uploaded = api.post("predict", content=path.read_bytes()).json()
    assert uploaded["probabilities"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("patterns", "words"),
    [
        (["training_set/{name}/{copy}.png", "test_set/{name}/{copy}.png"], "which are no classes"),
        (["A/{name}/{copy}.png", "B/{name}/{copy}.png"], "Each folder of data holds 'cat', 'dog'"),
        (["images/{copy}{name}.png"], "have one label, 'images'"),
        (["{copy}{name}.png"], "lie in no class's folder"),
    ],
)
def test_a_folder_without_classes_gets_its_true_cause(patterns, words):
    for pattern in patterns:
        filled("data", ["cat", "dog"], pattern)
    with pytest.raises(InvalidInput, match=words):
        served(built(2)[1], dataset="data")


def tabled(text, row, encoding="utf-8"):
    filled("data", "abc", "images/{copy}{name}.png")
    for place, name in enumerate("abc"):
        hot = ",".join(str(int(other == name)) for other in "abc")
        text += "".join(row.format(f"{n}{name}", name, place, hot) for n in range(6))
    Path("data/labels.csv").write_bytes(text.encode(encoding))


@pytest.mark.parametrize("given", ["data", "data/labels.csv"])
@pytest.mark.parametrize(
    "table",
    [
        ("", "images/{0}.png,{1}\n"),
        ("id,breed\n", "{0},{1}\n"),
        ("Label;Width;Path\r\n", "{2};12;images\\{0}.png\r\n", "utf-8-sig"),
        ("file\tclass\t\n", '"{0}.png"\t{2}.0\t\n\n', "utf-16"),
        (",image,kind\n", "7,./images/{0}.png, {1}\n"),
        ("image,a,b,c\n", "{0},{3}\n"),
        ("file,label,label_name\n", "../input/data/images/{0}.png,{2},x\n"),
        ("sep=;\nMy labels;\n\nfile;label\n", "{0};{1}\n"),
    ],
)
def test_a_table_gives_the_labels(given, table):
    tabled(*table)
    assert score(served(built()[1], dataset=given)) == [18, 18]


def test_kaggles_layout_with_pandas_row_numbers():
    for split in ("train", "test"):
        Path(split).mkdir()
        for number in range(3):
            picture(ROWS[number * (split == "train")]).save(f"{split}/{number}.png")
    Path("trainLabels.csv").write_text(",id,label\n0,2,2\n1,0,0\n2,1,1\n")
    Path("names.txt").write_text("a\nb\nc\nd")
    assert score(served(built(4)[1], dataset="trainLabels.csv", classes="names.txt")) == [3, 3]


def test_a_picture_that_is_listed_with_two_labels_is_skipped():
    tabled("0a,b\n", "{0},{1}\n")
    Path("data/labels.csv").write_text("id,label\n" + Path("data/labels.csv").read_text())
    api = served(built()[1], dataset="data")
    assert (score(api), described(api).get("multi_label")) == ([17, 17], None)


def test_classes_may_be_named_like_splits():
    filled("val", ["test_tube", "train"])
    assert score(served(built(2)[1], dataset="val")) == [12, 12]


def test_a_tables_paths_stay_within_its_folder():
    picture(ROWS[0]).save(secret := Path("secret.png").absolute())
    tabled(f"../secret.png,a\n{secret},a\nimages/../../secret.png,a\n", "{0}.png,{1}\n")
    summary = served(built()[1], dataset="data/labels.csv").get("survey").json()
    assert (summary["total"], summary["skipped_count"]) == (18, 3)


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("id,tags\n1,a b\n2,c\n3,\n", {"multi_label": True}),
        ('id,tags\n1,"a, b"\n2,c\n3,\n', {"multi_label": True}),
        ("id,a,b,c\n1,1,1,0\n2,0,0,1\n3,0,0,0\n", {}),
    ],
)
def test_a_table_may_give_several_labels(text, flags):
    for name, tensor in enumerate([ROWS[0] + ROWS[1], ROWS[2], ROWS[5]], 1):
        picture(tensor).save(f"{name}.png")
    Path("labels.csv").write_text(text)
    assert score(served(built()[1], dataset="labels.csv", **flags)) == [3, 3]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (("file,age,sex\n", "{0},{2},{1}\n"), "which column of labels.csv holds the labels among"),
        (("file,label\n", "other-{0},{1}\n"), "labels no picture"),
        (("file,tags\n", "{0},{0} x\n"), "give --multi-label"),
    ],
)
def test_a_table_that_is_unclear_is_refused(table, words):
    tabled(*table)
    with pytest.raises(InvalidInput, match=words):
        served(built()[1], dataset="data/labels.csv")
