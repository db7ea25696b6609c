/** The fields of a link that say what is on the pad. Every page that has a pad reads them. */

import type { Fit, Sample } from "../../engine/engine.ts";
import type { OwnData } from "../../engine/site.ts";
import type { Fields } from "../../state/fragment.ts";
import { pack } from "../../state/packing.ts";
import type { Scene, Stroke } from "./pad/drawing.ts";
import { type Limits, toRows, toStrokes } from "./pad/ink.ts";
import type { Opening } from "./pad/picture.ts";

/** `fit` is the model's own. */
export type Usual = {
  fit: Fit;
  samples: Sample[];
  limits: Limits;
  data?: OwnData;
};
export type Input = { fit: Fit; sample: Sample | null; upload?: Opening | null; strokes: Stroke[] };

/** @param fit unless it is the model's own */
export async function inputFields({ picture, strokes }: Scene, fit: Fit | false) {
  const hasStrokes = picture ? picture.sample && strokes.length > 0 : true;
  return {
    fit,
    sample: picture?.sample,
    upload: picture?.isUpload && "1",
    strokes: hasStrokes && (await pack(toRows(strokes))),
  };
}

/** With neither a sample nor strokes, the input is the first of `samples`. */
export async function readInput(
  fields: Fields,
  usual: Usual,
): Promise<Input & { hadUpload: boolean }> {
  const { fit: usualFit, samples, limits } = usual;
  const fit = fields.choice("fit", ["ink", "crop", "none"] as const) ?? usualFit;
  const hadUpload = !!fields.choice("upload", ["1"]);
  const sample = fields.take("sample", (text) => sampleNamed(text, usual));
  const strokes = await fields.takePacked(
    "strokes",
    16 * (limits.points + limits.strokes),
    (rows) => {
      const own = toStrokes(rows, limits);
      // On a sample, strokes can only be the eraser's; without that sample they mean nothing.
      if (fields.faults.damaged.includes("sample")) return null;
      return !sample || own.every(({ erase }) => erase) ? own : null;
    },
  );
  return {
    fit,
    hadUpload,
    sample: sample ?? (strokes ? null : samples[0]),
    strokes: strokes ?? [],
  };
}

/** The page is told of only a few of a user's own pictures, and how many there are. */
export function sampleNamed(
  id: string | undefined = "",
  { samples, data }: Pick<Usual, "samples" | "data">,
): Sample | null {
  const [, prefix, index] = id.match(/^(\w+)-(0|[1-9]\d*)$/) ?? [];
  const isOwn = data && prefix === data.origin && Number(index) < data.count;
  return (
    samples.find((one) => one.id === id) ??
    (isOwn ? { id, label: index, origin: data.origin } : null)
  );
}
