/** Go deeper: the recorded loss and gradients of four networks, with and without batch norm. */

import { upTo } from "../../common/arrays.ts";
import { _, counted, twoFigures } from "../../common/text.ts";
import { bindRadios } from "../../components/bind.ts";
import { evenAxis, mountChart, powersAxis, type Series } from "../../components/chart.ts";
import type { DepthRecord, DepthRun as Run } from "../../engine/api.d.ts";
import { choiceField, type Table } from "../../state/fields.ts";
import type { Parts } from "./types.ts";

/** `when` is the end of training whose gradients are shown, or "" for the loss. */
type State = { norm: string; when: string };

const NAMES = {
  shallow: _("Shallow"),
  plain: _("Deep, plain"),
  residual: _("Deep, residual"),
  wide: _("Shallow, wide"),
};

export const tableOf = (): Table<State> => ({
  norm: choiceField<string, string>("norm", ["on", "off"], "on"),
  when: choiceField<string, string>("when", ["first", "last"], ""),
});

export async function start({ engine, store }: Parts<State>) {
  const { window, schedule, runs }: DepthRecord = await engine.study("depth");
  for (const name of ["norm", "when"] as const)
    bindRadios(
      name,
      () => store.get(name),
      (value) => store.update({ [name]: value }),
    );
  const shown = () => runs.filter((run) => run.batch_norm === (store.get("norm") === "on"));

  mountChart("#loss", () => {
    const halves = Math.ceil(2 * Math.max(...shown().flatMap((run) => run.losses)));
    return {
      x: evenAxis(_("Training step"), schedule.steps, 4),
      y: evenAxis(_("Training loss"), halves / 2, halves, twoFigures),
      series: seriesOf(shown(), "losses", window),
    };
  });
  mountChart("#gradient", () => {
    const series = seriesOf(
      shown(),
      store.get("when") === "last" ? "last_gradients" : "first_gradients",
      1,
    );
    const deepest = Math.max(...shown().map((run) => run.convolutions));
    const ticks = upTo(5).map((i) => 1 + (i * (deepest - 1)) / 4);
    const sizes = series.flatMap((one) => one.runs.flat());
    return {
      x: { title: _("Convolution, counted from the input"), ticks, format: counted },
      y: powersAxis(_("Size of its gradient"), sizes),
      series,
    };
  });
}

/** @param step between two of the values */
function seriesOf(
  runs: Run[],
  values: "losses" | `${"first" | "last"}_gradients`,
  step: number,
): Series[] {
  return Object.entries(NAMES).map(([network, name], colour) => {
    const own = runs.filter((run) => run.network === network).map((run) => run[values]);
    const xs = own[0].map((_value, i) => (i + 1) * step);
    return { name, colour, isDashed: network === "wide", xs, runs: own };
  });
}
