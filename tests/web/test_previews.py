"""What a page tells the sites that show a preview of its link."""

import io
from html.parser import HTMLParser
from urllib.parse import urljoin

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from convscope import ConvscopeError, settings
from convscope.export.site import export
from convscope.web.app import create_app
from convscope.web.pages.assets import shipped
from convscope.web.pages.contents import LESSONS, TOPICS

PUBLIC = "https://course.example/vision%20101/"
PAGES = [
    *("", "?model=mlp", "?model=yours", "playground", "train", "docs", "no/such/page"),
    *(f"experiments?topic={topic}" for topic in TOPICS),
    *(f"learn?lesson={lesson}" for lesson in LESSONS),
]


def head_of(text):
    """Its title and its `meta` elements, by name."""
    found = {}

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            given = dict(attributes)
            if tag == "meta":
                found[given.get("name") or given.get("property")] = given.get("content")

        def handle_data(self, data):
            if self.lasttag == "title":
                found.setdefault("title", data)

    Reader().feed(text.partition("</head>")[0])
    return found


def assert_each_is_described(heads, is_chinese):
    for key in ("title", "og:title"):
        assert len({head[key] for head in heads}) == len(heads)
    for head in heads:
        assert head["description"] == head["og:description"]
        assert ("卷积" in head["description"]) == is_chinese
        assert head["twitter:card"] == "summary_large_image"
        assert head["og:image"] == PUBLIC + shipped().url("preview.png")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_each_page_has_its_own_title_and_the_sites_picture(client, language):
    access = settings.load(public_url="https://course.example/vision 101")
    headers = {"Accept-Language": language, "Accept": "text/html", "Host": "other.example"}
    public = TestClient(create_app(client.app.state.library, access), headers=headers)
    assert_each_is_described([head_of(public.get(f"/{p}").text) for p in PAGES], language == "zh")


def test_so_has_each_page_of_an_export_whose_offline_copy_leaves_the_picture_out(client, tmp_path):
    export(client.app.state.library, tmp_path, public_url=PUBLIC)
    files = {one.relative_to(tmp_path).as_posix(): one for one in tmp_path.rglob("*")}
    for is_chinese in (False, True):
        pages = [
            one for one in files if one.endswith(".html") and one.startswith("zh/") == is_chinese
        ]
        assert_each_is_described(
            [head_of(files[one].read_text("utf-8")) for one in pages], is_chinese
        )
    assert shipped().url("preview.png") in files
    assert b"preview.png" not in files["offline.js"].read_bytes()


def test_the_picture_is_small_and_has_the_size_that_the_page_states(client):
    head = head_of(client.get("/a/b", headers={"Accept": "text/html"}).text)
    reply = client.get(urljoin("http://testserver/a/b", head["og:image"]))
    assert reply.headers["content-type"] == "image/png"
    stated = int(head["og:image:width"]), int(head["og:image:height"])
    assert Image.open(io.BytesIO(reply.content)).size == stated == (1200, 630)
    assert len(reply.content) < 150_000


@pytest.mark.parametrize(
    ("headers", "start"),
    [
        ({}, "http://127.0.0.1:8000/"),
        ({"Host": "other.example"}, ""),
        ({"Host": '127.0.0.1:8000"><b>'}, ""),
        ({"X-Forwarded-Host": "other.example", "X-Forwarded-Prefix": "/cnn"}, ""),
        ({"Forwarded": "host=other.example"}, ""),
    ],
)
def test_without_a_public_address_only_the_servers_own_is_used(client, headers, start):
    reply = TestClient(client.app, "http://127.0.0.1:8000").get("/", headers=headers)
    assert head_of(reply.text)["og:image"] == start + shipped().url("preview.png")


@pytest.mark.parametrize(
    "given",
    ["course.example", "ftp://a.example", "https://a.example/?b", "https://me:pw@a.example"],
)
def test_a_bad_public_address_is_refused(given):
    with pytest.raises(ConvscopeError, match=r"as https://course\.example/cnn"):
        settings.load(public_url=given)
