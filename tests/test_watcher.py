"""`convscope.watch` as a script uses it. `tests/watching` has the recording and the findings."""

import copy
import gc
import os
import re
import signal
import subprocess
import sys
import threading
import weakref

import httpx
import numpy as np
import pytest
import torch
from torch import nn

import convscope
from benchmarks.harness import ROOT
from convscope import watcher as watching
from tests.support.watched import digits, network, train

VALIDATION = digits()[1]


def site_of(watcher):
    return httpx.Client(base_url=watcher.url.removesuffix("watch"), trust_env=False, timeout=60)


def test_a_kept_step_opens_with_the_weights_that_it_had():
    model = network()
    with convscope.watch(model, VALIDATION, classes=[*"abcdefghij"]) as watcher:
        train(model, 30, watcher)
        watcher.plot()
        early = copy.deepcopy(model).eval()
        train(model, 30, watcher)
    x, y = VALIDATION
    with site_of(watcher) as site:
        report = site.get("watch/report").json()
        assert report["is_over"]
        for step, module in ((30, early), (60, model.eval())):
            accuracy = (module(x).argmax(1) == y).float().mean().item()
            at = report["steps"].index(step)
            assert report["validation_accuracy"][at] == pytest.approx(accuracy, abs=1e-4)
            filters = site.get(f"watch/steps/{step}").json()["filters"]["values"]
            np.testing.assert_allclose(filters, module[0].weight.detach().ravel(), rtol=1e-3)
            with convscope.Client(f"{site.base_url}steps/{step}/", "custom") as client:
                answer = client.predict(x[0])
            shares = module(x[:1]).softmax(1)[0].detach()
            np.testing.assert_allclose(answer.probabilities, shares, atol=1e-5)
            assert answer.label == "abcdefghij"[shares.argmax()]
        assert site.post("watch/steps/59").json() == 60
        for path in ("watch/steps/59", "steps/59/api/v1/models"):
            assert "no longer kept" in site.get(path).json()["detail"]
        for path in ("watch/report", "steps/59/"):
            assert site.get(path, headers={"Host": "elsewhere.test"}).status_code == 403


def test_looking_at_a_step_in_the_midst_of_training_changes_nothing():
    plain = network()
    train(plain, 20)
    train(plain, 20)
    expected = torch.get_rng_state()
    model = network()
    with convscope.watch(model, VALIDATION) as watcher, site_of(watcher) as site:
        train(model, 20, watcher)
        step = site.post("watch/steps/20").json()
        for path in ("", "learn?lesson=sharing", "api/v1/models/custom/survey"):
            site.get(f"steps/{step}/{path}").raise_for_status()
        watcher.plot()
        train(model, 20, watcher)
    assert torch.equal(torch.get_rng_state(), expected)
    for name, value in plain.state_dict().items():
        assert torch.equal(model.state_dict()[name], value)


def test_a_failure_of_its_own_does_not_stop_the_training(monkeypatch, capsys):
    plain = network()
    train(plain, 20)
    model = network()
    watcher = convscope.watch(model, VALIDATION)
    monkeypatch.setattr("convscope.watching.findings.findings", lambda _recorder: 1 / 0)
    train(model, 20, watcher)
    assert torch.equal(model[0].weight, plain[0].weight)
    assert capsys.readouterr().err.count("the training goes on. ZeroDivisionError") == 1
    assert not model._forward_hooks
    assert watcher.findings == []


def test_a_model_that_can_no_longer_be_copied_goes_on_training(capsys):
    model = network()
    watcher = convscope.watch(model, VALIDATION)
    model.lock = threading.Lock()
    train(model, 12, watcher)
    assert "the training goes on" in capsys.readouterr().err


def test_findings_are_plain_sentences_that_outlast_the_watching():
    model = network(nn.Softmax(1))
    with convscope.watch(model, VALIDATION) as watcher:
        train(model, 12, watcher)
    train(model, 3, watcher)
    assert "softmax" in watcher.findings[0]
    assert type(watcher.findings[0]) is str
    assert repr(watcher) == "<convscope watcher at step 12>"


def test_bad_arguments_say_what_was_expected():
    model = network()
    for options, words in (
        ({"pixel": "0..1"}, "check its spelling"),
        ({"pixels": "0..2"}, "'0..255'"),
        ({"classes": ["cat", "dog"]}, "2 class names"),
        ({"port": "http"}, "port"),
    ):
        with pytest.raises(convscope.InvalidInput, match=words):
            convscope.watch(model, VALIDATION, **options)
    assert not model._forward_hooks
    with convscope.watch(model, VALIDATION) as watcher:
        with pytest.raises(convscope.InvalidInput, match="tensor"):
            watcher.update(0.5)
        train(model, 2, watcher)
    assert repr(watcher) == "<convscope watcher at step 2>"


@pytest.mark.parametrize("is_old_one_kept", [False, True])
def test_a_model_that_is_made_anew_does_not_continue_the_old_ones_curves(is_old_one_kept):
    models = [network(), network()]
    watcher = convscope.watch(models[0], VALIDATION)
    train(models[0], 25, watcher)
    assert watcher.findings == []
    if not is_old_one_kept:
        weight = weakref.ref(models.pop(0)[0].weight)
        gc.collect()
        assert weight() is None
    with pytest.raises(convscope.InvalidInput, match=r"call convscope\.watch again"):
        train(models[-1], 6, watcher)
    watcher.close()
    assert repr(watcher) == "<convscope watcher at step 25>"


def test_layers_have_the_names_that_figures_and_explore_give_them():
    model = network()
    with convscope.watch(model, VALIDATION) as watcher, site_of(watcher) as site:
        names = [layer["name"] for layer in site.get("watch/report").json()["layers"]]
    assert names == ["conv0", "linear5"]
    assert list(convscope.activations(model, VALIDATION[0][0], names)) == names


def test_only_the_last_few_runs_keep_their_pages(monkeypatch):
    monkeypatch.setattr(watching, "MOST_SHOWN", 1)
    model = network()
    first = convscope.watch(model, VALIDATION)
    train(model, 3, first)
    url = first.url
    with convscope.watch(model, VALIDATION) as second, site_of(second) as site:
        site.get("watch").raise_for_status()
        with pytest.raises(httpx.ConnectError):
            site.get(url)
    train(model, 4, first)
    first.close()
    assert repr(first) == "<convscope watcher at step 7>"


SCRIPT = """
import convscope
from tests.support.watched import digits, network, train
model = network()
watcher = convscope.watch(model, digits()[1], open_browser=False)
train(model, 7, watcher)
"""


@pytest.mark.skipif(os.name != "posix", reason="It needs a pseudo-terminal")
def test_a_script_in_a_terminal_keeps_its_page_until_it_is_interrupted():
    ours, its = os.openpty()
    with subprocess.Popen([sys.executable, "-c", SCRIPT], cwd=ROOT, stdout=its) as script:
        os.close(its)
        try:
            with os.fdopen(ours) as terminal:
                said = next(line for line in terminal if "Ctrl+C" in line)
                url = re.search(r"(http\S+)watch", said)[1]
                with httpx.Client(base_url=url, trust_env=False, timeout=60) as site:
                    assert site.get("watch/report").json()["kept"][-1] == 7
                    site.get("steps/7/api/v1/models/custom/survey").raise_for_status()
                script.send_signal(signal.SIGINT)
                assert script.wait(60) == 0
        finally:
            script.kill()


@pytest.mark.sweep
def test_a_batch_job_ends_by_itself():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=ROOT, capture_output=True, timeout=300
    )
    assert (done.returncode, done.stderr) == (0, b"")
