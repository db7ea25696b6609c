"""A ready experiment compares fairly, shows its effect, and claims no more than its runs show."""

import pytest

from tests.engine.test_training import run_in_page
from tests.support.sweeps import swept_but

RUN = """
const { READY_EXPERIMENTS } = await import("./engine/training/experiments.ts");
const { differences } = await import("./engine/training/settings.ts");
examples.heldOut = heldOutDigits(bytes(given.heldOut));
const { runs: settings, findings } = READY_EXPERIMENTS[given.id];
const runs = settings.map((own) => go(begin({ ...own, seed: given.seed })));
const unmeasured = runs.map((run) => ({ ...run, curve: [], hasDiverged: true }));
return {
  differences: [...new Set(settings.flatMap((own) => differences(own, settings[0])))],
  accuracies: runs.map(({ curve }) => curve.at(-1).heldOut.accuracy),
  said: findings(runs),
  otherwise: [[...runs.slice(1), runs[0]], runs.map(() => runs[0]), unmeasured].map(findings),
};
"""
# What differs, the least lead of the last run over the one before it, and the conclusion.
EFFECTS = {
    "dropout": ("dropout", 0.02, "overfits less"),
    "initialisation": ("initialisation", 0.1, "until it vanishes"),
    "batchnorm": ("layers", 0.1, "learns sooner"),
    "skips": ("layers", 0.3, "Skips carry the gradient"),
}


@pytest.mark.parametrize("seed", swept_but(range(5), 0))
@pytest.mark.parametrize("experiment", EFFECTS)
def test_an_experiment_shows_its_effect_and_claims_it_only_then(experiment, seed):
    setting, lead, conclusion = EFFECTS[experiment]
    found = run_in_page(RUN, id=experiment, seed=seed)
    assert found["differences"] == [setting]
    assert found["accuracies"][-1] > found["accuracies"][-2] + lead
    assert conclusion in found["said"][-1]
    for sentences in found["otherwise"]:
        assert "do not clearly show" in sentences[-1]
        assert "NaN" not in "".join(sentences)
