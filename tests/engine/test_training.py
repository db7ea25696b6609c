"""Training in the page, against PyTorch. The networks there are made by the page's own download."""

import base64
import gzip
import json

import numpy as np
import pytest
import torch
from safetensors.torch import load, save
from torch.nn import functional

from convscope.web.pages.networks import digits_file, network_file, training_file
from convscope.zoo.stored import built_in
from tests.engine.page import assert_near
from tests.js.node import in_node
from tests.support import students
from tests.support.sweeps import swept, swept_but

START = """
const { checked, USUAL, networkSettings } = await import("./engine/training/settings.ts");
const { filesOf } = await import("./pages/train/code.ts");
const file = await import("./pages/train/file.ts");
const { statusOf } = await import("./pages/train/status.ts");
const { DIGITS } = await import("./engine/training/running.ts");
const { isOver, networkIn, newRun } = await import("./engine/training/run.ts");
const { train } = await import("./engine/training/train.ts");
const { heldOutDigits, trainingDigits } = await import("./engine/training/examples.ts");
const { readNetwork } = await import("./engine/network/network.ts");
const bytes = (text) => new Uint8Array(Buffer.from(text, "base64")).buffer;
const text = async (blob) => Buffer.from(await blob.arrayBuffer()).toString("base64");
const examples = {
  training: trainingDigits(bytes(given.training)),
  heldOut: heldOutDigits(bytes(given.heldOut)).slice(0, 100),
};
const lenet = readNetwork(bytes(given.lenet)).parameters;
const begin = ({ network = "tiny", ...own }) => {
  const settings = checked({ ...USUAL, ...networkSettings(network), ...own });
  return newRun(settings, DIGITS, settings.frozen ? lenet : undefined);
};
const finish = (job) => {
  for (let state = job.next(); ; state = job.next()) if (state.done) return state.value;
};
const go = (run, milliseconds = Infinity, steps = Infinity) => {
  while (!isOver(run) && run.steps < steps) finish(train(run, examples, { milliseconds }));
  return run;
};
const weights = (run) => text(filesOf(run)["net.safetensors"]());
const code = (run) => filesOf(run)["net.py"]().text();
const { noWork } = await import("./engine/training/work.ts");
const workOf = (run) => ({
  ...noWork(),
  settings: run.settings,
  classes: ["圆 <b>", "x"].map((name, i) =>
    ({ name, drawings: [new Uint8Array(1024).fill(i + 7)] })),
  entries: [{ number: 3, run, isShown: true }],
  current: 3,
});
"""


def run_in_page(body, **given):
    files = {"training": training_file(), "heldOut": digits_file()}
    files["lenet"] = network_file(built_in("lenet"))
    given |= {name: base64.b64encode(file.content).decode() for name, file in files.items()}
    return in_node(f"{START} console.log(JSON.stringify(await (async () => {{{body}}})()));", given)


def state_of(text):
    return load(base64.b64decode(text))


def module_of(code, weights):
    names = {"__name__": "net"}
    exec(code, names)
    module = names["Net"]()
    module.load_state_dict(state_of(weights))
    return module


SAME = {"kind": "conv", "padding": "same", "stride": 1, "dilation": 1}
ODD = [
    SAME | {"filters": 3, "kernel": [4, 3], "dilation": [1, 2]},
    {"kind": "pool", "size": 3, "stride": 2, "padding": 1},
    SAME | {"filters": 4, "kernel": 3, "stride": 2},
    {"kind": "residual", "kernel": [3, 1]},
]
NORM = {"kind": "batchnorm"}
NORMED = [
    *(SAME | {"filters": 3, "kernel": 3, "stride": 2}, NORM, {"kind": "relu"}),
    *({"kind": "flatten"}, {"kind": "linear", "units": 13}, NORM, {"kind": "relu"}),
]
TWENTY = """
const run = begin(given.settings);
const found = { code: await code(run), first: await weights(run), batches: [] };
while (run.steps < 20) {
  const { batch } = finish(train(run, examples, { milliseconds: 0 }));
  found.batches.push(batch.map(({ input, label }) => [[...input.values], label]));
}
return { ...found, last: await weights(run), loss: run.sums.loss / run.sums.count };
"""
OPTIMISERS = {
    "sgd": lambda weights, **how: torch.optim.SGD(weights, **how),
    "momentum": lambda weights, **how: torch.optim.SGD(weights, momentum=0.9, **how),
    "adam": torch.optim.Adam,
}


@pytest.mark.parametrize(
    "settings",
    [
        {"network": "lenet", "optimiser": "sgd", "rate": 0.1},
        {"network": "lenet", "optimiser": "momentum", "rate": 0.01},
        {"network": "lenet", "optimiser": "adam", "rate": 0.001},
        {"network": "dense", "optimiser": "adam", "rate": 0.001, "decay": 0.01, "shuffle": True},
        {"network": "residual", "optimiser": "momentum", "rate": 0.01, "decay": 0.01},
        {"network": "tiny", "optimiser": "sgd", "rate": 0.1, "slows": True},
        {"network": "frozen", "optimiser": "sgd", "rate": 0.03, "decay": 0.1},
        {"layers": ODD, "optimiser": "sgd", "rate": 0.03},
        {"layers": NORMED, "optimiser": "momentum", "rate": 0.01, "decay": 0.01},
    ],
    ids=lambda settings: f"{settings.get('network', 'odd')}-{settings['optimiser']}",
)
def test_twenty_steps_are_pytorchs(settings):
    settings = {"batch": 8, "slows": False, "decay": 0} | settings
    found = run_in_page(TWENTY, settings=settings)
    module = module_of(found["code"], found["first"])
    for name, weight in module.named_parameters():
        weight.requires_grad = not (settings.get("network") == "frozen" and "conv" in name)
    optimiser = OPTIMISERS[settings["optimiser"]](
        module.parameters(), lr=settings["rate"], weight_decay=settings["decay"]
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: 1 / (1 + settings["slows"] * 8 * step / 5000)
    )
    losses = []
    for batch in found["batches"]:
        pixels, labels = map(torch.tensor, zip(*batch, strict=True))
        losses.append(functional.cross_entropy(module(pixels.view(-1, 1, 32, 32)), labels))
        optimiser.zero_grad()
        losses[-1].backward()
        optimiser.step()
        schedule.step()
    first, last = state_of(found["first"]), state_of(found["last"])
    assert found["loss"] == pytest.approx(torch.stack(losses).mean().item(), rel=1e-4)
    state = module.state_dict()
    if settings.get("layers") is NORMED:
        state = {key: one for key, one in state.items() if "num_batches_tracked" not in key}
        for key in ("conv1.bias", "fc1.bias"):  # Batch norm takes a bias off again.
            assert max(last[key].abs().max(), state.pop(key).abs().max()) < 1e-6
    for key, expected in state.items():
        assert_near(last[key] - first[key], (expected - first[key]).numpy(), 2e-3, key)


def test_frozen_filters_are_lenets():
    found = state_of(run_in_page("return weights(go(begin({ network: 'frozen' }), 0, 3));"))
    for key, expected in built_in("lenet").network().module.state_dict().items():
        assert "conv" not in key or torch.equal(found[key], expected)


def test_dropout_switches_units_off_and_scales_the_rest():
    body = """
    const how = { dropout: 0.25, optimiser: "sgd", rate: 1, slows: false, batch: 1 };
    const run = begin({ network: "dense", ...how });
    const found = { code: await code(run), first: await weights(run) };
    const [{ input, label, dropped }] = finish(train(run, examples, { milliseconds: 0 })).batch;
    const masks = dropped.map(({ mask }) => [...mask]);
    return { ...found, masks, label, pixels: [...input.values], last: await weights(run) };"""
    found = run_in_page(body)
    module, (mask,) = module_of(found["code"], found["first"]), torch.tensor(found["masks"])
    assert mask.unique().tolist() == pytest.approx([0, 4 / 3])
    assert 6 < (mask == 0).sum() < 28
    logits = module.fc2(mask * module.fc1(torch.tensor(found["pixels"])).relu())
    functional.cross_entropy(logits, torch.tensor(found["label"])).backward()
    for key, weight in module.named_parameters():
        assert_near(state_of(found["last"])[key], (weight - weight.grad).detach().numpy(), name=key)


@pytest.mark.parametrize("network", ["dense", "lenet", "residual"])
def test_the_page_describes_a_network_as_the_server_does(network):
    body = """const run = begin({ network: given.network });
    return [await code(run), await weights(run), networkIn(run).layers];"""
    code, weights, layers = run_in_page(body, network=network)
    model = students.as_model(module_of(code, weights).eval(), torch.zeros(1, 1, 32, 32))
    header = network_file(model).content
    described = json.loads(header[8 : 8 + int.from_bytes(header[:8], "little")])
    served = json.loads(described["__metadata__"]["network"])["layers"]
    for ours, theirs in zip(layers, served, strict=True):
        assert ours == {key: theirs.get(key) for key in ours}


def test_a_seed_repeats_a_run_however_it_is_paused_and_stored():
    body = """
    const settings = { batch: 8, length: 2000, count: 100, dropout: 0.25, network: "dense" };
    const stored = await file.unpacked(await file.packed(workOf(go(begin(settings), 0, 55))));
    const runs = [begin(settings), stored.entries[0].run, begin({ ...settings, seed: 1 })];
    return {
      runs: await Promise.all(runs.map(async (run) => [await weights(go(run)), run.curve])),
      classes: stored.classes.map(({ name, drawings }) => [name, drawings.map((one) => one[1023])]),
    };"""
    found = run_in_page(body)
    whole, resumed, other = found["runs"]
    assert whole == resumed != other
    assert found["classes"] == [["圆 <b>", [7]], ["x", [8]]]


def test_the_held_out_figures_are_pytorchs_and_no_such_digit_is_trained_on():
    body = """
    const run = begin({});
    const { evaluation } = finish(train(run, examples, { milliseconds: Infinity }));
    const all = heldOutDigits(bytes(given.heldOut));
    const inkOf = ({ input }) => String(input().values.map((v) => Math.round(v * 255)));
    const seen = new Set(examples.training.map(inkOf));
    return {
      ...evaluation, code: await code(run), weights: await weights(run),
      digits: examples.heldOut.map(({ input, label }) => [[...input().values], label]),
      counts: [seen.size, all.length, all.filter((one) => seen.has(inkOf(one))).length],
    };"""
    found = run_in_page(body)
    assert found["counts"] == [5000, 1000, 0]
    module = module_of(found["code"], found["weights"]).requires_grad_(False)
    pixels, labels = map(torch.tensor, zip(*found["digits"], strict=True))
    hidden = pixels.view(-1, 1, 32, 32)
    *layers, last = module.children()
    for layer in layers:
        hidden = layer(hidden)
    assert found["correct"] == (last(hidden).argmax(1) == labels).sum()
    assert_near(found["loss"], functional.cross_entropy(last(hidden), labels).item())
    spreads = torch.linalg.svdvals(hidden - hidden.mean(0))[:2]
    np.testing.assert_allclose(np.linalg.norm(found["points"], axis=0), spreads, rtol=0.03)


@pytest.mark.parametrize(
    ("settings", "suggested"),
    [
        swept({"network": "lenet", "optimiser": "sgd", "rate": 3}, "0.1"),
        swept({"network": "dense", "optimiser": "momentum", "rate": 10}, "0.01"),
        ({"network": "lenet", "optimiser": "adam", "rate": 1}, "0.003"),
        ({"network": "dense", "optimiser": "sgd", "rate": 0.00001}, None),
        swept({"network": "dense", "optimiser": "adam", "rate": 0.01, "batch": 1}, None),
    ],
)
def test_only_a_run_that_diverges_is_said_to(settings, suggested):
    body = """const work = workOf(go(begin({ batch: 16, length: 2000, ...given.settings })));
    return statusOf({ work, entry: work.entries[0], problem: "", isRunning: false }).words;"""
    words = run_in_page(body, settings=settings)
    assert words.endswith(f"lower rate, such as {suggested}.") if suggested else "Done" in words


@pytest.mark.parametrize("network", swept_but(["dense", "tiny", "lenet", "residual"], "tiny"))
def test_a_ready_network_learns_at_each_suggested_rate(network):
    body = """return Object.entries({ sgd: 0.1, momentum: 0.01, adam: 0.003 }).map(
      ([optimiser, rate]) => {
        const run = go(begin({ network: given.network, optimiser, rate, batch: 8, length: 2000 }));
        return run.curve.at(-1).heldOut.accuracy;
      });"""
    assert min(run_in_page(body, network=network)) > 0.3


def test_a_damaged_or_newer_file_is_refused():
    saved = base64.b64decode(
        run_in_page("return text(await file.packed(workOf(go(begin({}), 0, 2))));")
    )
    plain = gzip.decompress(saved)
    header = json.loads(plain[8 : 8 + int.from_bytes(plain[:8], "little")])
    tensors, work = load(plain), json.loads(header["__metadata__"]["training"])

    def changed(without=None, **change):
        kept = {key: value for key, value in tensors.items() if key != without}
        return gzip.compress(save(kept, {"training": json.dumps(work | change)}))

    damaged = [
        *(b"", b"not a file", saved[:-20], saved[:999] + bytes([saved[999] ^ 1]) + saved[1000:]),
        *(changed("3/fc1.bias"), changed(classes=["x", "x"]), changed(runs=work["runs"] * 2)),
        changed(settings=work["settings"] | {"rate": "fast"}),
    ]
    body = """return Promise.all(given.files.map((one) =>
      file.unpacked(new Blob([bytes(one)])).then((work) => work.current, (no) => no.message)));"""
    files = [base64.b64encode(one).decode() for one in (changed(), changed(version=3), *damaged)]
    sound, newer, *others = run_in_page(body, files=files)
    assert sound == 3
    assert "newer convscope" in newer
    assert set(others) == {"It is damaged, or was not saved by this page."}
