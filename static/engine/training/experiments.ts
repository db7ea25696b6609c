/** The classic experiments of a course on training: the runs of each, and what they showed. */

import { _, counted, share, twoFigures } from "../../common/text.ts";
import { conv, type Layer, pool } from "../stack/layers.ts";
import type { Point, Run } from "./run.ts";
import { differences, networkSettings, type Settings, USUAL } from "./settings.ts";

export interface ReadyExperiment {
  title: string;
  about: string;
  runs: Settings[];
  /** Of the runs. Without them, a run is named by its settings. */
  names?: string[];
  /** What to show of a run's inside: a statistic of its layers, or the dropped units. */
  shows?: "spread" | "gradient" | "dropout";
  /** Once they are over. Each claim is checked against them. */
  findings: (runs: Run[]) => string[];
}

/** Of 1,000 digits, a smaller difference may well be chance. */
const CLEAR = 0.02;
/** By this much more accuracy on its training examples, a run has learned them by heart. */
const WIDE_GAP = 0.05;
const PLAIN = { ...USUAL, augment: false, slows: false, rate: 0.003, length: 5000 };
const DENSE = networkSettings("dense");
const SGD = { ...PLAIN, optimiser: "sgd", rate: 0.03 };
const RELU: Layer = { kind: "relu" };

/** Eight dense layers, each followed by `after`. */
function deep(...after: Layer[]): Settings {
  const hidden = Array(8).fill([{ kind: "linear", units: 32 }, ...after]);
  return { ...SGD, length: 10_000, layers: [{ kind: "flatten" }, ...hidden.flat()] };
}

function blocks(count: number, block: Layer): Settings {
  return { ...SGD, layers: [conv(8, 5, 2), RELU, pool(2), ...Array(count).fill(block)] };
}
const RESIDUAL: Layer = { kind: "residual", kernel: 3 };
const NO_SKIP = { ...RESIDUAL, skip: false };

/** The layers' statistics at a run's first point, before they have learned much. */
const earlyIn = ({ curve }: Run) => Object.values(curve[0]?.layers ?? {});
const firstGradient = (run: Run) => earlyIn(run)[0]?.gradient ?? Number.NaN;
const lastHiddenSpread = (run: Run) => earlyIn(run).at(-2)?.spread ?? Number.NaN;
const lastLoss = ({ curve }: Run) => curve.at(-1)?.heldOut?.loss ?? Number.NaN;

const accuracyOf = ({ curve }: Run) => curve.at(-1)?.heldOut?.accuracy ?? 0;

const both = (first: Run, second: Run): { first: string; second: string } => ({
  first: share(accuracyOf(first)),
  second: share(accuracyOf(second)),
});

/** Two runs' measures, in a sentence. There is none if a run diverged before it was measured. */
function compared(
  runs: Run[],
  measure: (run: Run) => number,
  say: (facts: Record<string, string>) => string,
) {
  const values = runs.map(measure);
  if (!values.every(Number.isFinite)) return [];
  return [say({ first: twoFigures(values[0]), second: twoFigures(values[1]) })];
}

const isAhead = (one: Run, other: Run) => accuracyOf(one) > accuracyOf(other) + CLEAR;

const unclear = () => _("These runs do not clearly show the usual effect. Try another seed.");

/** Links hold these ids. */
export const READY_EXPERIMENTS: Record<string, ReadyExperiment> = {
  overfitting: {
    title: _("Overfitting"),
    about: _("LeNet gets only 100 digits, again and again. Watch the two losses part."),
    runs: [{ ...PLAIN, count: 100 }],
    findings: ([run]) => overfitting(run),
  },
  rates: {
    title: _("Too low, too high"),
    about: _("Plain SGD at three rates, from the same weights and on the same batches."),
    runs: [0.001, 3, 0.1].map((rate) => ({ ...PLAIN, optimiser: "sgd", rate })),
    findings(runs) {
      const outcomes = runs.map((run) => {
        const facts = { rate: String(run.settings.rate), accuracy: share(accuracyOf(run)) };
        return run.hasDiverged
          ? _("At %(rate)s it diverged.", facts)
          : _("At %(rate)s it reads %(accuracy)s.", facts);
      });
      const [low, high, middle] = runs.map(accuracyOf);
      const isClassic = middle > Math.max(low, high) + CLEAR;
      return [
        ...outcomes,
        isClassic
          ? _(
              "Small steps get nowhere in the time, and large ones overshoot and wreck the weights.",
            )
          : unclear(),
      ];
    },
  },
  augmentation: {
    title: _("Augmentation"),
    about: _(
      "The same 100 digits twice: first as they are, then shifted, turned and resized anew each time.",
    ),
    runs: [false, true].map((augment) => ({ ...PLAIN, count: 100, augment, length: 10_000 })),
    findings: ([plain, varied]) => [
      _("It reads %(first)s without augmentation, and %(second)s with it.", both(plain, varied)),
      isAhead(varied, plain)
        ? _("Digits that never come twice alike are harder to learn by heart.")
        : unclear(),
    ],
  },
  scarce: {
    title: _("Dense or convolutional"),
    about: _("A dense network and LeNet, each with only 300 digits."),
    runs: [DENSE, {}].map((network) => ({ ...PLAIN, count: 300, ...network })),
    findings: ([dense, lenet]) => [
      _("The dense network reads %(first)s, and LeNet %(second)s.", both(dense, lenet)),
      isAhead(lenet, dense)
        ? _("A filter learns from every place in a digit at once, so it needs fewer digits.")
        : unclear(),
    ],
  },
  shuffled: {
    title: _("Shuffled pixels"),
    about: _(
      "Each network twice: on the digits, and with all their pixels put in one fixed random order.",
    ),
    runs: [DENSE, {}].flatMap((network) =>
      [false, true].map((shuffle) => ({ ...PLAIN, ...network, shuffle })),
    ),
    findings(runs) {
      const [dense, lenet] = [0, 2].map((i) => accuracyOf(runs[i]) - accuracyOf(runs[i + 1]));
      return [
        _(
          "Shuffling takes the dense network from %(first)s to %(second)s.",
          both(runs[0], runs[1]),
        ),
        _("It takes LeNet from %(first)s to %(second)s.", both(runs[2], runs[3])),
        lenet > Math.abs(dense) + CLEAR
          ? _("Only a convolution relies on neighbouring pixels belonging together.")
          : unclear(),
      ];
    },
  },
  dropout: {
    title: _("Dropout"),
    about: _(
      "LeNet twice, on 300 digits. The second time, half of the units are dropped at random.",
    ),
    runs: [0, 0.5].map((dropout) => ({ ...PLAIN, count: 300, length: 10_000, dropout })),
    names: [_("Without dropout"), _("With dropout")],
    shows: "dropout",
    findings: ([plain, dropped]) => [
      _("It reads %(first)s without dropout, and %(second)s with it.", both(plain, dropped)),
      ...compared([plain, dropped], lastLoss, (facts) =>
        _("The held-out losses are %(first)s and %(second)s.", facts),
      ),
      lastLoss(dropped) < 0.8 * lastLoss(plain) && !isAhead(plain, dropped)
        ? _("No unit can rely on another, so the network overfits less.")
        : unclear(),
    ],
  },
  initialisation: {
    title: _("Vanishing gradients"),
    about: _("Eight hidden layers, with first weights of three sizes. Watch the gradients."),
    runs: ["small", "lecun", "he"].map((initialisation) => ({ ...deep(RELU), initialisation })),
    names: [_("Weights too small"), _("LeCun initialisation"), _("He initialisation")],
    shows: "gradient",
    findings: ([small, lecun, he]) => [
      _(
        "It reads %(first)s with small weights, %(second)s with LeCun’s, and %(third)s with He’s.",
        {
          ...both(small, lecun),
          third: share(accuracyOf(he)),
        },
      ),
      ...compared([small, he], firstGradient, (facts) =>
        _(
          "Early on, the first layer’s gradient is %(first)s with small weights, and %(second)s with He’s.",
          facts,
        ),
      ),
      isAhead(he, lecun) && isAhead(he, small) && firstGradient(he) > 100 * firstGradient(small)
        ? _("Weights that are too small shrink the gradient at every layer, until it vanishes.")
        : unclear(),
    ],
  },
  batchnorm: {
    title: _("Batch norm"),
    about: _("Eight hidden layers, without batch norm and then with it. Watch the activations."),
    runs: [deep(RELU), deep({ kind: "batchnorm" }, RELU)],
    names: [_("Without batch norm"), _("With batch norm")],
    shows: "spread",
    findings: ([plain, normed]) => [
      _("It reads %(first)s without batch norm, and %(second)s with it.", both(plain, normed)),
      ...compared([plain, normed], lastHiddenSpread, (facts) =>
        _(
          "Early on, the last hidden layer’s standard deviations are %(first)s and %(second)s.",
          facts,
        ),
      ),
      isAhead(normed, plain) && lastHiddenSpread(normed) > 3 * lastHiddenSpread(plain)
        ? _("Batch norm keeps the activations from fading, so the network learns sooner.")
        : unclear(),
    ],
  },
  skips: {
    title: _("Skip connections"),
    about: _("One block of convolutions, then eight, and then eight with skip connections."),
    runs: [blocks(1, NO_SKIP), blocks(8, NO_SKIP), blocks(8, RESIDUAL)],
    names: [_("One plain block"), _("Eight plain blocks"), _("Eight residual blocks")],
    shows: "gradient",
    findings: ([shallow, plain, residual]) => [
      _(
        "It reads %(first)s with 1 plain block, %(second)s with 8, and %(third)s with 8 residual blocks.",
        {
          ...both(shallow, plain),
          third: share(accuracyOf(residual)),
        },
      ),
      ...compared([plain, residual], firstGradient, (facts) =>
        _(
          "Early on, the first layer’s gradient is %(first)s without skips, and %(second)s with them.",
          facts,
        ),
      ),
      isAhead(shallow, plain) &&
      isAhead(residual, plain) &&
      firstGradient(residual) > 100 * firstGradient(plain)
        ? _("Depth alone made it worse. Skips carry the gradient back to the first layers.")
        : unclear(),
    ],
  },
};

/** As the page lists them. */
export const TOPICS = [
  { title: _("Too few examples"), ids: ["overfitting", "augmentation", "dropout"] },
  { title: _("Slow or stuck training"), ids: ["rates", "initialisation", "batchnorm"] },
  { title: _("Architecture"), ids: ["scarce", "shuffled", "skips"] },
];

/** The name that a ready experiment has for one of its runs, if any. */
export function nameIn(id: string | undefined, { settings }: Run) {
  if (!id) return;
  const { runs, names } = READY_EXPERIMENTS[id];
  const { seed, length } = settings;
  return names?.[runs.findIndex((own) => !differences({ ...own, seed, length }, settings).length)];
}

/** What a run's curves say about overfitting. */
export function overfitting({ curve, settings }: Run) {
  const points = curve.filter((point) => point.heldOut);
  const last = points.at(-1);
  if (!last?.heldOut) return [];
  const lossOf = ({ heldOut }: Point) => heldOut?.loss ?? Infinity;
  const best = points.reduce((one, other) => (lossOf(other) < lossOf(one) ? other : one));
  const facts = {
    training: share(last.training.accuracy),
    heldOut: share(last.heldOut.accuracy),
    seen: counted(best.seen),
    lowest: twoFigures(lossOf(best)),
    last: twoFigures(lossOf(last)),
  };
  const gap = last.training.accuracy - last.heldOut.accuracy;
  const hasRisen = lossOf(last) > 1.1 * lossOf(best);
  return [
    _(
      "It reads %(training)s of its training examples, and %(heldOut)s of the held-out ones.",
      facts,
    ),
    verdict(gap, hasRisen, facts),
    ...(gap < -0.001 && (settings.augment || settings.dropout)
      ? [
          _(
            "Augmentation and dropout act only in training, which makes its examples the harder ones.",
          ),
        ]
      : []),
  ];
}

/**
 * @param gap the accuracy on the training examples, less that on the held-out ones
 * @param hasRisen whether the held-out loss has
 */
function verdict(gap: number, hasRisen: boolean, facts: Record<string, string>) {
  if (hasRisen && gap > CLEAR)
    return _(
      "The held-out loss was lowest after %(seen)s examples, at %(lowest)s, and then rose to %(last)s: it is overfitting.",
      facts,
    );
  if (gap > WIDE_GAP)
    return _("It does clearly better on the examples that it has seen: it is overfitting.");
  if (hasRisen)
    return _(
      "The held-out loss was lowest after %(seen)s examples, at %(lowest)s, and then rose to %(last)s.",
      facts,
    );
  return _("The held-out loss has not clearly risen, so it is not overfitting yet.");
}
