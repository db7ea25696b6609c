/** The backward pass in a link. */

import { sizeOf } from "../../../common/arrays.ts";
import { largestNudge } from "../../../engine/network/fooling.ts";
import { site } from "../../../engine/site.ts";
import type { Field } from "../../../state/fields.ts";
import type { Fields } from "../../../state/fragment.ts";
import { pack } from "../../../state/packing.ts";
import { areWithin, type Limits } from "../edits/edits.ts";
import type { Backward } from "../store.ts";
import type { Wiring } from "../wiring.ts";

export const RATES = [0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 1];
export const MOST_STEPS = 100;
export const USUAL: Omit<Backward, "label"> = {
  shows: "gradients",
  rate: 0.001,
  steps: [],
  fool: null,
  nudge: null,
};
const MOST_BYTES = 20_000_000;

/** A step changes every weight, so only a network that runs in the page can take one. */
export const canStep = (model: string) => !!site.baseModel || !!site.networks?.[model]?.[""];

type Network = { model: string; wiring: Wiring; limits: Limits };
/** One step. Its pixels are left out if they are those of the step before. */
type Row = [label: number, rate: number, pixels?: number[]];

export const backwardField = (network: Network): Field<Backward | null> => ({
  read: (fields) => (fields.peek("label") ? readFields(fields, network) : null),
  write: (backward) => (backward ? fieldsFor(backward) : {}),
  saved: { key: `steps ${network.model}`, isWork: (backward) => !!backward?.steps.length },
});

async function fieldsFor({ label, shows, rate, steps, fool, nudge }: Backward) {
  const rows = steps.map((step, i) => {
    const isNew = String(step.pixels) !== String(steps[i - 1]?.pixels);
    return [step.label, step.rate, ...(isNew ? [step.pixels] : [])];
  });
  return {
    label: String(label),
    shows: shows !== USUAL.shows && shows,
    rate: rate !== USUAL.rate && String(rate),
    fool: fool?.toString(),
    nudge: nudge?.toString(),
    steps: rows.length > 0 && (await pack(rows)),
  };
}

const isClass = (index: number, { classes }: Wiring) => Number.isInteger(index) && index in classes;

/** @returns null unless all are sound */
function stepsIn(rows: Row[], { model, wiring, limits }: Network) {
  let last: number[] = [];
  const steps = rows.map(([label, rate, pixels = last]) => {
    last = pixels;
    return { label, rate, pixels };
  });
  const areSound = steps.every(
    ({ label, rate, pixels }) =>
      isClass(label, wiring) &&
      RATES.includes(rate) &&
      pixels.length === sizeOf(wiring.input.shape) &&
      areWithin(pixels, limits),
  );
  return canStep(model) && steps.length <= MOST_STEPS && areSound ? steps : null;
}

/** Keeps every part that is sound. */
async function readFields(fields: Fields, network: Network): Promise<Backward | null> {
  const classIn = (key: string) =>
    fields.take(key, (text) =>
      /^\d+$/.test(text) && isClass(+text, network.wiring) ? +text : null,
    );
  const label = classIn("label");
  const fool = classIn("fool");
  const nudge = fields.take("nudge", (text) =>
    /^\d+$/.test(text) && +text <= largestNudge(network.wiring) ? +text : null,
  );
  const steps =
    (await fields.takePacked("steps", MOST_BYTES, (rows) => stepsIn(rows, network))) ?? [];
  const views: Backward["shows"][] = steps.length
    ? ["values", "gradients", "before", "change"]
    : ["values", "gradients"];
  const shows = fields.choice("shows", views) ?? USUAL.shows;
  const rate = Number(fields.choice("rate", RATES.map(String)) ?? USUAL.rate);
  return label === null ? null : { label, shows, rate, steps, fool, nudge };
}
