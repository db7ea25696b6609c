"""The Chinese catalogue, the choice of a language, and the API's sentences in Chinese."""

import json
import pickle
import re
from collections import defaultdict
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po
from fastapi.testclient import TestClient

import convscope
from convscope.web.app import create_app
from convscope.web.languages import COOKIE, LOCALES, catalogues

ROOT = Path(__file__).resolve().parents[2]
PLAYGROUND = "/api/v1/playground"
CHINESE = {"Accept-Language": "zh-CN,zh;q=0.9"}

PLACEHOLDER = re.compile(r"%\(\w+\)s")
HAN = re.compile("[\u4e00-\u9fff]")
NAMES = re.compile(r"\b(?:3D|API|AlexNet|Gabor|LeNet|R, G, B|RGB|ReLU|VGG|exp|max)\b")
"""These are the same in Chinese."""

# "3 of 16" is written 3 / 16.
WORDLESS = {"%(count)s of %(all)s"}


@pytest.fixture(scope="module")
def used():
    """The files in which each message is found."""
    with (ROOT / "babel.cfg").open() as file:
        methods, options = parse_mapping_cfg(file)
    files = defaultdict(set)
    for path, _line, message, *_rest in extract_from_dir(ROOT, methods, options):
        files[message].add(Path(path).as_posix())
    return dict(files)


@pytest.fixture(scope="module")
def entries():
    with (LOCALES / "zh-Hans.po").open("rb") as file:
        catalogue = read_po(file)
    assert not catalogue.obsolete
    return {entry.id: entry for entry in catalogue if entry.id}


def test_every_message_is_translated(used, entries):
    done = {message for message, entry in entries.items() if entry.string and not entry.fuzzy}
    assert sorted(set(used) - done) == [], "run make messages, and translate these"


def test_every_message_of_a_script_is_one_plain_string():
    """Only those are found."""
    scripts = [path for path in (ROOT / "static").rglob("*.ts") if "node_modules" not in path.parts]
    other = re.compile(r'(?<!function )\b_\((?!\s*"(?:[^"\\]|\\.)*"\s*[,)])')
    assert [path for path in scripts if other.search(path.read_text("utf-8"))] == []


def test_no_entry_is_stale(used, entries):
    assert sorted(set(entries) - set(used)) == [], "run make messages"


def test_the_scripts_are_sent_their_own_messages(used):
    of_scripts = {one for one, files in used.items() if any(f.startswith("static/") for f in files)}
    assert set(catalogues()["zh"].of_scripts) == of_scripts, "run make messages"


def test_translations_keep_their_placeholders(entries):
    for message, entry in entries.items():
        wanted = set(PLACEHOLDER.findall(message))
        assert set(PLACEHOLDER.findall(entry.string)) == wanted, message
        assert not wanted or "%" not in PLACEHOLDER.sub("", entry.string), message


def test_words_are_in_chinese(entries):
    for message, entry in entries.items():
        has_words = re.search("[a-zA-Z]", NAMES.sub("", PLACEHOLDER.sub("", message)))
        assert HAN.search(entry.string) or not has_words or message in WORDLESS, message


@pytest.fixture(scope="module")
def own_client():
    with TestClient(create_app()) as client:
        yield client


@pytest.fixture
def visitor(own_client):
    """The shared client would keep the cookie for other tests."""
    own_client.cookies.clear()
    return own_client


def language_of(page):
    return re.search('<html lang="(.*?)"', page.raise_for_status().text)[1]


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("zh-CN,zh;q=0.9", "zh-Hans"),
        ("zh-TW", "zh-Hans"),
        ("ZH-hans-cn", "zh-Hans"),
        ("de, zh;q=0.5", "zh-Hans"),
        ("de,en;q=0.8,zh;q=0.5", "en"),
        ("de", "en"),
        ("*", "en"),
        ("", "en"),
        (";;,q=,-,%(x)s,zhx", "en"),
    ],
)
def test_the_browser_chooses_the_language(visitor, accepted, language):
    for path in ("/", "/playground", "/docs"):
        page = visitor.get(path, headers={"Accept-Language": accepted})
        assert language_of(page) == language
        assert "Accept-Language" in page.headers["vary"]
    assert not visitor.cookies


def test_a_chosen_language_is_remembered_and_beats_the_browser(visitor):
    assert language_of(visitor.get("/?lang=zh-Hans")) == "zh-Hans"
    assert visitor.cookies[COOKIE] == "zh-Hans"
    assert language_of(visitor.get("/playground", headers={"Accept-Language": "en"})) == "zh-Hans"
    assert language_of(visitor.get("/?lang=en", headers=CHINESE)) == "en"
    assert language_of(visitor.get("/playground", headers=CHINESE)) == "en"


def test_an_unknown_choice_leaves_it_to_the_browser(visitor):
    assert language_of(visitor.get("/?lang=xx", headers=CHINESE)) == "zh-Hans"


def test_the_api_does_not_follow_the_cookie(visitor):
    visitor.get("/?lang=zh-Hans")
    problem = visitor.post(f"{PLAYGROUND}/parse", json={"text": ""}).json()
    assert problem["detail"] == "There are no numbers in this text."


def test_a_page_takes_along_only_what_scripts_say(client):
    page = client.get("/playground", headers=CHINESE).text
    script = client.get("/" + re.search(r'src="([^"]+zh-Hans\.js)"', page)[1]).text
    messages = json.loads(script.removeprefix("self.translations="))
    assert messages["Stride"] == "步长"
    assert "The file is empty." not in messages


def test_the_model_menu_is_translated(client):
    page = client.get("/", headers=CHINESE).text
    titles = re.findall(r"<option value=[^>]*translate[^>]*>(.*?)</option>", page, re.DOTALL)
    assert len(titles) == 10
    names = ["ResNet-18", "VGG-16", "ResNet-50", "DenseNet-121", "MobileNetV2"]
    assert {title for title in titles if not HAN.search(title)} == set(names)
    assert all(map(HAN.search, re.findall(r'<optgroup label="(.*?)"', page)))


@pytest.mark.parametrize(
    ("route", "given", "english", "chinese"),
    [
        (
            "parse",
            {"text": "1 2\n3 x"},
            "Row 2, column 2: 'x' is not a number.",
            "第 2 行第 2 列：'x' 不是数字。",
        ),
        (
            "parse",
            {"text": "[[[1, 2], [3, 4]], [[5, 6]]]"},
            "Channel 2 has 1 row, but the first has 2.",
            "通道 2：有 1 行，与最前面的（2）不一致。",
        ),
        (
            "architecture",
            {
                "input": [1, 2, 2],
                "layers": [{"kind": "conv", "filters": 1, "kernel": 5, "padding": 1}],
            },
            "Layer 0 (conv): the window spans 5×5 but the input is only 4×4 with its padding; "
            "use a smaller window or more padding.",
            "第 0 层（conv）：窗口大小为 5×5，而输入只有 4×4（含填充）；请缩小窗口或增加填充。",
        ),
        (
            "convolve",
            {"input": [[1]], "kernel": [[1]], "padding": 5000},
            "The padded input would hold 100,020,001 values, and the limit is 5,000,000.",
            "填充后的输入将有 100,020,001 个值，而上限是 5,000,000。",
        ),
        ("pool", {"image": ""}, "The file is empty.", "文件是空的。"),
    ],
)
def test_an_error_is_in_the_language_of_the_request(client, route, given, english, chinese):
    plain, asked = (
        client.post(f"{PLAYGROUND}/{route}", json=given, headers=headers)
        for headers in ({}, CHINESE)
    )
    assert plain.json()["detail"] == english
    assert asked.json() == plain.json() | {"detail": chinese}
    assert "Accept-Language" in asked.headers["vary"]


def test_the_servers_own_refusals_are_translated(client):
    for path in ("/nowhere", "/static/nowhere.js", f"{PLAYGROUND}/parse"):
        assert HAN.search(client.get(path, headers=CHINESE).json()["detail"])


def test_notes_are_in_the_language_of_the_request(client):
    plain, asked = (
        client.post(
            f"{PLAYGROUND}/parse", json={"text": "Blur\n[[1, 3]] / 4"}, headers=headers
        ).json()
        for headers in ({}, CHINESE)
    )
    assert plain["notes"] == ["Left out the line 'Blur'.", "Divided every number by 4."]
    assert asked == plain | {"notes": ["已略去 'Blur' 这一行。", "已将每个数除以 4。"]}


@pytest.mark.parametrize("headers", [{}, CHINESE])
@pytest.mark.parametrize("text", ["a%", "a%s", "a%(x)s", "a%(cell)s", "a%%", "Stride"])
def test_a_users_text_stays_text(client, text, headers):
    def post(route, **given):
        return client.post(f"{PLAYGROUND}/{route}", json=given, headers=headers).json()

    assert repr(text) in post("parse", text=f"1 2\n3 {text}")["detail"]
    assert repr(text) in post("parse", text=f"{text}\n1 2\n3 4")["notes"][0]
    layers = [{"kind": "relu", text: 1}]
    assert repr(text) in post("architecture", input=[1, 1, 1], layers=layers)["detail"]


def test_an_error_can_still_pass_between_processes():
    with pytest.raises(convscope.InvalidLayer) as caught:
        convscope.architecture([1, 1, 1], [{"kind": "relu", "100%": 1}])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
