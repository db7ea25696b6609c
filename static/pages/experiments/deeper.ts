/** Go deeper: the recorded loss and gradients of four networks, with and without batch norm. */

import { upTo } from "../../common/arrays.ts";
import { find } from "../../common/dom.ts";
import { _, counted, twoFigures } from "../../common/text.ts";
import { Chart, powersAxis, type Series } from "../../components/chart.ts";
import type { DepthRecord, DepthRun as Run } from "../../engine/api.d.ts";
import type { Parts, Topic } from "./types.ts";

export async function start({ engine, changed }: Parts): Promise<Topic> {
  const { window, schedule, runs }: DepthRecord = await engine.study("depth");
  const form = find("#depth", HTMLFormElement);
  const [loss, gradient] = ["#loss", "#gradient"].map((id) => new Chart(find(id, HTMLElement)));
  const [norm, when] = ["norm", "when"].map(
    (name) => form.elements.namedItem(name) as RadioNodeList,
  );
  const names = {
    shallow: _("Shallow"),
    plain: _("Deep, plain"),
    residual: _("Deep, residual"),
    wide: _("Shallow, wide"),
  };

  function draw() {
    const shown = runs.filter((run) => run.batch_norm === (norm.value === "on"));
    const seriesOf = (valuesOf: (run: Run) => number[], step: number): Series[] =>
      Object.entries(names).map(([network, name], colour) => {
        const own = shown.filter((run) => run.network === network).map(valuesOf);
        const xs = own[0].map((_value, i) => (i + 1) * step);
        return { name, colour, isDashed: network === "wide", xs, runs: own };
      });
    const highest = Math.max(...shown.flatMap((run) => run.losses));
    loss.show({
      x: {
        title: _("Training step"),
        ticks: upTo(5).map((i) => (i * schedule.steps) / 4),
        format: counted,
      },
      y: {
        title: _("Loss"),
        ticks: upTo(Math.ceil(2 * highest) + 1).map((i) => i / 2),
        format: twoFigures,
      },
      series: seriesOf((run) => run.losses, window),
    });
    const sizes = seriesOf(
      (run) => run[when.value === "last" ? "last_gradients" : "first_gradients"],
      1,
    );
    const deepest = Math.max(...shown.map((run) => run.convolutions));
    gradient.show({
      x: {
        title: _("Convolution, counted from the input"),
        ticks: upTo(5).map((i) => 1 + (i * (deepest - 1)) / 4),
        format: counted,
      },
      y: powersAxis(
        _("Size of its gradient"),
        sizes.flatMap((series) => series.runs.flat()),
      ),
      series: sizes,
    });
  }

  form.addEventListener("change", () => {
    draw();
    changed();
  });
  return {
    fields: () => ({ norm: norm.value === "off" && "off", when: when.value === "last" && "last" }),
    restore(fields) {
      norm.value = fields.choice("norm", ["on", "off"]) ?? "on";
      when.value = fields.choice("when", ["first", "last"]) ?? "first";
      draw();
    },
    show() {},
  };
}
