"""Batch norm, activations, initialisations and plain blocks on the Train page, and saving them."""

import base64
import gzip
import json
from pathlib import Path

import pytest
import torch
from safetensors.torch import load

from convscope.web.pages.networks import network_file
from tests.engine.page import assert_near
from tests.engine.test_training import SAME, TWENTY, module_of, run_in_page, state_of
from tests.support import students

NORM, RELU = {"kind": "batchnorm"}, {"kind": "relu"}
BLOCK = {"kind": "residual", "kernel": 3}
PLAIN = BLOCK | {"skip": False}
FIRST = [SAME | {"filters": 4, "kernel": 3, "stride": 4}]
LAST = [{"kind": "flatten"}, {"kind": "linear", "units": 12}]
EVERYTHING = [*FIRST, NORM, RELU, PLAIN, BLOCK, *LAST, NORM, RELU]
ACTIVATIONS = ["relu", "leaky_relu", "tanh", "sigmoid"]
RELEASED = Path(__file__).parents[1] / "released" / "training-b5a8aa4.convscope"

UNUSUAL_NORMS = """
const run = begin(given.settings);
for (const [key, { values }] of run.parameters)
  if (key.startsWith("batchnorm")) values.set(values.map((_, i) => 0.2 + (i + key.length) / 20));
"""


def metadata_of(file, key):
    header = json.loads(file[8 : 8 + int.from_bytes(file[:8], "little")])
    return json.loads(header["__metadata__"][key])


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_download_answers_as_the_page_and_is_described_alike(activation):
    body = """
    const pass = await import("./engine/network/pass.ts");
    const network = networkIn(run);
    const inputs = examples.heldOut.slice(0, 5).map(({ input }) => input());
    return {
      code: await code(run), weights: await weights(run), layers: network.layers,
      pixels: inputs.map(({ values }) => [...values]),
      logits: inputs.map(
        (input) => [...pass.outputOf(pass.forward(network, input), network.logits).values]),
    };"""
    settings = {"layers": EVERYTHING, "activation": activation}
    found = run_in_page(UNUSUAL_NORMS + body, settings=settings)
    module = module_of(found["code"], found["weights"]).eval().requires_grad_(False)
    assert set(module.state_dict()) == set(state_of(found["weights"]))
    assert_near(found["logits"], module(torch.tensor(found["pixels"]).view(-1, 1, 32, 32)).numpy())
    model = students.as_model(module, torch.zeros(1, 1, 32, 32))
    served = metadata_of(network_file(model).content, "network")["layers"]
    for ours, theirs in zip(found["layers"], served, strict=True):
        for key in {"mean", "variance"} & set(ours):
            assert_near(ours.pop(key), theirs[key])
        assert ours == {key: theirs.get(key) for key in ours}


@pytest.mark.parametrize("activation", ACTIVATIONS[1:])
def test_twenty_steps_with_another_activation_are_pytorchs(activation):
    settings = {"layers": [*FIRST, RELU, PLAIN, BLOCK, *LAST, RELU], "activation": activation}
    settings |= {"optimiser": "sgd", "rate": 0.1, "batch": 8, "slows": False}
    found = run_in_page(TWENTY, settings=settings)
    module = module_of(found["code"], found["first"])
    optimiser = torch.optim.SGD(module.parameters(), lr=0.1)
    for batch in found["batches"]:
        pixels, labels = map(torch.tensor, zip(*batch, strict=True))
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(module(pixels.view(-1, 1, 32, 32)), labels).backward()
        optimiser.step()
    first, last = state_of(found["first"]), state_of(found["last"])
    for key, expected in module.state_dict().items():
        assert_near(last[key] - first[key], (expected - first[key]).numpy(), 2e-3, key)


@pytest.mark.parametrize("rule", ["lecun", "he", "xavier", "small", "large", "zeros"])
def test_first_weights_are_spread_as_those_of_the_downloaded_code(rule):
    body = "const run = begin(given.settings); return [await code(run), await weights(run)];"
    code, weights = run_in_page(body, settings={"network": "lenet", "initialisation": rule})
    names = {"__name__": "net"}
    exec(code, names)
    torch.manual_seed(0)
    for key, theirs in names["Net"]().state_dict().items():
        ours = state_of(weights)[key]
        assert float(ours.abs().max()) == pytest.approx(float(theirs.abs().max()), rel=0.04), key
        assert float(ours.std()) == pytest.approx(float(theirs.std()), rel=0.12), key


def test_the_usual_first_weights_are_those_that_released_links_had():
    """The digest is that of the code before there was a choice of initialisation."""
    body = """
    const digest = (await import("node:crypto")).createHash("md5");
    for (const network of ["dense", "tiny", "lenet", "residual", "frozen"])
      for (const seed of [0, 7]) {
        const { parameters } = newRun({ ...USUAL, ...networkSettings(network), seed }, DIGITS);
        for (const [key, { values }] of parameters) digest.update(key).update(values);
      }
    return digest.digest("hex");"""
    assert run_in_page(body) == "9ac04071ebcd3d9f85c18b9b47d0950e"


def test_bad_first_weights_are_blamed_only_where_they_fail():
    body = """return given.runs.map((settings) => {
      const work = workOf(go(begin({ length: 2000, ...settings })));
      return statusOf({ work, entry: work.entries[0], problem: "", isRunning: false }).words;
    });"""
    runs = [
        {"initialisation": "zeros"},
        {"initialisation": "zeros", "layers": []},
        {"initialisation": "large", "layers": [*FIRST, *[PLAIN] * 5]},
    ]
    hidden, alone, deep = run_in_page(body, runs=runs)
    assert hidden.startswith("It has learned nothing.")
    assert alone.startswith("Done.")
    assert "far too large from the start" in deep


def test_neither_a_skip_nor_batch_norm_changes_the_first_weights():
    body = "return Promise.all(given.stacks.map((layers) => weights(begin({ layers }))));"
    stacks = [[*FIRST, BLOCK, BLOCK], [*FIRST, PLAIN, PLAIN], [*FIRST, NORM, PLAIN, BLOCK]]
    residual, *others = map(state_of, run_in_page(body, stacks=stacks))
    for other in others:
        assert all(torch.equal(other[key], weight) for key, weight in residual.items())


def test_running_statistics_are_shared_with_training_and_have_no_memory():
    body = """
    const [asked, training] = [false, true].map((is) => networkIn(run, is).layers[2].running);
    return [
      asked ?? null,
      training.mean === run.parameters.get("batchnorm1.running_mean").values,
      training.variance === run.parameters.get("batchnorm1.running_var").values,
      [...run.memory.keys()].filter((key) => key.startsWith("batchnorm1")),
    ];"""
    found = run_in_page(UNUSUAL_NORMS + body, settings={"layers": EVERYTHING})
    assert found == [None, True, True, ["batchnorm1.weight", "batchnorm1.bias"]]


def test_batch_norm_of_a_lone_value_is_refused():
    body = """return given.stacks.map((layers) => {
      try { return begin({ layers, batch: 1 }).steps; } catch (error) { return error.message; }
    });"""
    whole = {"kind": "pool", "size": "global", "stride": None, "padding": 0}
    stacks = [[*FIRST, NORM], [*LAST, NORM], [*FIRST, whole, NORM]]
    on_maps, *refused = run_in_page(body, stacks=stacks)
    assert on_maps == 0
    assert all(words.startswith("Layer 2 is a batch norm, and a batch of 1") for words in refused)


def test_a_saved_run_keeps_its_choices_statistics_and_layers():
    body = """
    const score = { loss: 1, accuracy: 0.5 };
    const reopened = async (layers) => {
      run.steps = 1;
      run.curve = [{ seen: 32, training: score, heldOut: null, layers }];
      return (await file.unpacked(await file.packed(workOf(run)))).entries[0].run;
    };
    const again = await reopened(given.layers);
    const hasWeights = (await weights(again)) === (await weights(run));
    const found = [again.settings, again.curve[0].layers, hasWeights];
    for (const layers of given.damaged)
      found.push(await reopened(layers).catch((no) => no.message));
    return found;"""
    chosen = {"layers": EVERYTHING, "activation": "tanh", "initialisation": "xavier"}
    own = {"spread": 0.5, "dead": None, "gradient": 1e-9, "update": 0}
    damaged = [None, 3, [], {"conv1": None}, {"conv1": {}}, {"conv1": own | {"dead": "all"}}]
    settings, layers, has_weights, *refusals = run_in_page(
        UNUSUAL_NORMS + body, settings=chosen, layers={"conv1": own}, damaged=damaged
    )
    assert settings == settings | chosen
    assert (layers, has_weights) == ({"conv1": own}, True)
    assert refusals == ["It is damaged, or was not saved by this page."] * len(damaged)


def test_a_released_file_opens_whole_and_its_runs_go_on():
    body = """
    const work = await file.unpacked(new Blob([bytes(given.file)]));
    const saved = await text(await file.packed(work));
    const { examplesOf } = await import("./engine/training/examples.ts");
    const [{ run }] = work.entries;
    const own = { training: await examplesOf("training", run), heldOut: [] };
    const before = run.steps;
    finish(train(run, own, { milliseconds: 0 }));
    return [saved, run.steps - before];"""
    saved, steps = run_in_page(body, file=base64.b64encode(RELEASED.read_bytes()).decode())
    old, new = gzip.decompress(RELEASED.read_bytes()), gzip.decompress(base64.b64decode(saved))
    expected = metadata_of(old, "training") | {"version": 2}
    for holder in (expected, *expected["runs"]):
        holder["settings"] |= {"activation": "relu", "initialisation": "lecun"}
    assert metadata_of(new, "training") == expected
    torch.testing.assert_close(load(new), load(old), rtol=0, atol=0)
    assert steps == 1
