/** Charts of the recorded training runs that no control changes. */

import { upTo } from "../common/arrays.ts";
import { find } from "../common/dom.ts";
import { _, counted, wholeShare } from "../common/text.ts";
import type { ShiftRun as Run } from "../engine/api.d.ts";
import { engineFor } from "../engine/engine.ts";
import { mountChart, type Plot } from "./chart.ts";

const LOOKS = {
  mlp: { name: "mlp", colour: 0 },
  lenet: { name: "lenet", colour: 1 },
  "resnet-mini": { name: "resnet-mini", colour: 2 },
  "lenet-global": { name: _("lenet with a global pool"), colour: 3, isDashed: true },
  "lenet-global-padded": { name: _("lenet with a global pool and padding"), colour: 3 },
};

const { study } = engineFor();

export async function plotShifts() {
  const { shifts, runs } = await study("shifts");
  const x = { title: _("Shift right and down, in pixels"), ticks: shifts, format: counted };
  for (const [id, isShipped] of Object.entries({ "#centred": false, "#shipped": true })) {
    const own = runs.filter(({ seed }: Run) => (seed === null) === isShipped);
    const band = isShipped ? [0, Number(find(id, HTMLElement).dataset.trained)] : undefined;
    mountChart(id, () => ({ x, y: accuracyAxis(0), series: seriesOf(own, shifts), band }));
  }
}

export async function scarcityPlot(): Promise<Plot> {
  const { sizes, runs } = await study("scarcity");
  const x = { title: _("Training digits"), ticks: sizes, format: counted, isLog: true };
  const least = Math.min(...runs.flatMap((run: Run) => run.accuracies));
  return { x, y: accuracyAxis(least), series: seriesOf(runs, sizes) };
}

function accuracyAxis(least: number) {
  const step = least < 0.5 ? 0.25 : 0.1;
  const ticks = upTo(Math.ceil((1 - least) / step) + 1).map((i) => 1 - i * step);
  return { title: _("Test accuracy"), ticks: ticks.reverse(), format: wholeShare };
}

function seriesOf(all: Run[], xs: number[]) {
  return Object.entries(LOOKS)
    .map(([id, look]) => {
      const runs = all.filter(({ model }) => model === id).map((run) => run.accuracies);
      return { ...look, xs, runs };
    })
    .filter(({ runs }) => runs.length);
}
