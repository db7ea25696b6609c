/** Runs as curves: solid on the held-out examples, and dashed on the training batches. */

import { clamp } from "../common/arrays.ts";
import { _, wholeShare } from "../common/text.ts";
import type { Run } from "../engine/training/run.ts";
import { type Axis, evenAxis, type Plot } from "./chart.ts";

export const COLOURS = 6;
/** They have no points, and no run's colour. */
const KEY = [_("Held out"), _("Training")].map((name, i) => ({
  name,
  colour: COLOURS,
  isDashed: i > 0,
  xs: [],
  runs: [],
}));

export function curvesOf(
  runs: { run: Run; name: string; colour: number }[],
  score: "loss" | "accuracy",
): Plot {
  const namesRuns = score === "accuracy" && runs.length > 1 && runs.length <= COLOURS;
  const series = runs.flatMap(({ run, name, colour }) =>
    (["training", "heldOut"] as const).map((part) => {
      const points = run.curve.filter((point) => point[part]);
      const xs = points.map(({ seen }) => seen);
      const ys = points.map((point) => point[part]?.[score] ?? 0);
      const isDashed = part === "training";
      return { name, colour, xs, runs: [ys], isDashed, isUnlisted: isDashed || !namesRuns };
    }),
  );
  // A loss beyond this is drawn at the top.
  const top = clamp(Math.ceil(Math.max(...series.flatMap((one) => one.runs[0]))), 3, 5);
  return {
    x: examplesAxis(runs.map(({ run }) => run)),
    y: score === "loss" ? evenAxis(_("Loss"), top, top) : evenAxis(_("Accuracy"), 1, 4, wholeShare),
    series: namesRuns ? series : [...series, ...KEY],
  };
}

export function examplesAxis(runs: Run[]): Axis {
  const length = Math.max(
    0,
    ...runs.map(
      (run) => Math.max(run.settings.length, run.curve.at(-1)?.seen ?? 0) - run.settings.batch,
    ),
  );
  const end =
    [2000, 5000, 10_000, 20_000, 50_000, 100_000].find((round) => round >= length) ?? 200_000;
  const parts = String(end)[0] === "2" ? 4 : 5;
  return evenAxis(_("Examples seen"), end, parts);
}
