/** The classic experiments of a course on training: the runs of each, and what they showed. */

import { _, counted, share, twoFigures } from "../../common/text.ts";
import type { Point, Run } from "./run.ts";
import { networkSettings, type Settings, USUAL } from "./settings.ts";

export interface ReadyExperiment {
  title: string;
  about: string;
  runs: Settings[];
  /** Once they are over. Each claim is checked against them. */
  findings: (runs: Run[]) => string[];
}

/** Of 1,000 digits, a smaller difference may well be chance. */
const CLEAR = 0.02;
/** By this much more accuracy on its training examples, a run has learned them by heart. */
const WIDE_GAP = 0.05;
const PLAIN = { ...USUAL, augment: false, slows: false, rate: 0.003, length: 5000 };
const DENSE = networkSettings("dense");

const accuracyOf = ({ curve }: Run) => curve.at(-1)?.heldOut?.accuracy ?? 0;

const both = (first: Run, second: Run): { first: string; second: string } => ({
  first: share(accuracyOf(first)),
  second: share(accuracyOf(second)),
});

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
      accuracyOf(varied) > accuracyOf(plain) + CLEAR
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
      accuracyOf(lenet) > accuracyOf(dense) + CLEAR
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
};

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
