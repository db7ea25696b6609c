/** What a run learns from, and what it is measured on. */

import { sizeOf, type Tensor, upTo } from "../../common/arrays.ts";
import { type DataFile, download } from "../../common/http.ts";
import { readDigits } from "../digits.ts";
import { downloadFashion } from "../fashion.ts";
import { MNIST_SIDE } from "../pictures/fit.ts";
import { fromDigit, type Spec } from "../pictures/input.ts";
import { readSafetensors } from "../safetensors.ts";
import { INPUT, type Settings } from "./settings.ts";

export type Example = { id: string; label: number; input: () => Tensor };
export type Examples = { training: Example[]; heldOut: Example[] };
/** Each drawing is an input, from 0 to 255. */
export type OwnClass = { name: string; drawings: Uint8Array[] };

const SPEC = { layers: [{ shape: INPUT }], fit: "ink", mean: [0], std: [1] } as Spec;

/** The third drawing of a class is held out, and every fourth after it. */
export const isHeldOut = (index: number) => index % 4 === 2;

export const drawingOf = (levels: Uint8Array): Tensor => ({
  shape: INPUT,
  values: Float32Array.from(levels, (level) => level / 255),
});

/** An id is the number of the class, and of the drawing within it. */
function ownExamples(classes: OwnClass[]): Examples {
  const found: Examples = { training: [], heldOut: [] };
  for (const [label, { drawings }] of classes.entries()) {
    for (const [i, levels] of drawings.entries()) {
      const example = { id: `${label},${i}`, label, input: () => drawingOf(levels) };
      found[isHeldOut(i) ? "heldOut" : "training"].push(example);
    }
  }
  return found;
}

export function trainingDigits(file: ArrayBuffer): Example[] {
  const { pixels, labels } = Object.fromEntries(readSafetensors(file).tensors);
  return upTo(labels.values.length).map((i) => ({
    id: String(i),
    label: labels.values[i],
    input: () => padded(pixels.values.subarray(i * MNIST_SIDE ** 2)),
  }));
}

/** The sample digits, fitted as they are on the pad. */
export function heldOutDigits(file: ArrayBuffer): Example[] {
  return readDigits(file).map(({ id, label, levels }) => {
    let fitted: Tensor | undefined;
    return { id, label: Number(label), input: () => (fitted ??= fromDigit(SPEC, levels)) };
  });
}

export const heldOutClothes = (file: ArrayBuffer): Example[] =>
  readDigits(file).map(({ id, label, levels }) => ({
    id,
    label: Number(label),
    input: () => padded(levels),
  }));

/** MNIST and Fashion-MNIST are centred already, and need only a border. */
function padded(levels: Float32Array) {
  const values = new Float32Array(sizeOf(INPUT));
  const side = INPUT[2];
  const corner = ((side - MNIST_SIDE) / 2) * (side + 1);
  for (let y = 0, at = 0; y < MNIST_SIDE; y++)
    for (let x = 0; x < MNIST_SIDE; x++) values[corner + y * side + x] = levels[at++] / 255;
  return { shape: INPUT, values };
}

const DATA_SETS = {
  digits: { fetch: download, training: trainingDigits, heldOut: heldOutDigits },
  fashion: { fetch: downloadFashion, training: trainingDigits, heldOut: heldOutClothes },
};

/** By data set and part, each that has been needed. */
const fetched: Record<string, Example[]> = {};

/** @param files those of the run's data */
export async function examplesOf(
  part: keyof Examples,
  { settings: { data }, classes }: { settings: Pick<Settings, "data">; classes: OwnClass[] },
  files: Record<keyof Examples, DataFile>,
) {
  if (data === "own") return ownExamples(classes)[part];
  const key = `${data} ${part}`;
  fetched[key] ??= DATA_SETS[data][part](await DATA_SETS[data].fetch(files[part]));
  return fetched[key];
}
