/** The user's classes, drawings and runs as one file. See docs/reference/formats.md. */

import { sizeOf, split, upTo } from "../common/arrays.js";
import { Refusal } from "../common/errors.js";
import { capped } from "../common/packing.js";
import { _ } from "../common/text.js";
import { readSafetensors } from "../engine/safetensors.js";
import { INPUT } from "../engine/training/build.js";
import { newRun } from "../engine/training/train.js";
import { safetensorsOf } from "../engine/training/writing.js";
import { requireClasses } from "./class-rules.js";
import { CLASSICS } from "./classics.js";
import { checked } from "./settings.js";
import { isKept, MOST_LISTED, newId } from "./work.js";

/** @import {Tensor} from "../common/arrays.js" */
/** @import {OwnClass} from "../engine/training/examples.js" */
/** @import {Entry, Work} from "./work.js" */

/** What a released version has stored must go on opening. */
const VERSION = 1;
const MOST_BYTES = 500_000_000;

/** @typedef {Map<string, {shape: number[], values: Float32Array | Float64Array | Uint8Array}>} Arrays */

/**
 * Puts their drawings in `tensors`, and gives their names.
 * @type {(classes: OwnClass[], path: string, tensors: Arrays) => string[]}
 */
function describeClasses(classes, path, tensors) {
  return classes.map(({ name, drawings }, i) => {
    const values = new Uint8Array(drawings.length * sizeOf(INPUT));
    for (const [at, levels] of drawings.entries()) values.set(levels, at * levels.length);
    tensors.set(`${path}/${i}`, { shape: [drawings.length, ...INPUT], values });
    return name;
  });
}

/**
 * Puts its arrays in `tensors`, and gives the rest.
 * @param {Entry} entry
 * @param {Arrays} tensors
 */
export function describeRun({ number, isShown, classic, run }, tensors) {
  const { parameters, memory, ...rest } = run;
  for (const [key, { shape, values }] of parameters) {
    tensors.set(`${number}/${key}`, { shape, values });
    for (const [i, own] of memory.get(key)?.entries() ?? [])
      tensors.set(`${number}/${key}/${i}`, { shape, values: own });
  }
  const classes = describeClasses(run.classes, `${number}/classes`, tensors);
  return { number, isShown, classic, ...rest, classes };
}

/**
 * In the safetensors format.
 * @param {Work} work
 */
function written({ settings, classes: own, entries, current }) {
  /** @type {Arrays} */
  const tensors = new Map();
  const runs = entries.filter(isKept).map((entry) => describeRun(entry, tensors));
  const classes = describeClasses(own, "classes", tensors);
  return safetensorsOf(tensors, {
    training: { version: VERSION, settings, classes, runs, current },
  });
}

/**
 * The checksum of gzip shows when a saved file has been damaged.
 * @param {Work} work
 */
export const packed = (work) =>
  new Response(written(work).stream().pipeThrough(new CompressionStream("gzip"))).blob();

/**
 * @param {Blob} file
 * @returns {Promise<Work>}
 */
export async function unpacked(file) {
  const stream = file
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(capped(MOST_BYTES));
  return workIn(await new Response(stream).arrayBuffer().catch(() => Promise.reject(damaged())));
}

export const damaged = () => new Refusal(_("It is damaged, or was not saved by this page."));
export const newer = () =>
  new Refusal(_("It was saved by a newer convscope, and cannot be opened here."));

/**
 * @param {ArrayBuffer} buffer
 * @returns {Work}
 */
export function workIn(buffer) {
  let isNewer = false;
  try {
    const { tensors, metadata } = readSafetensors(buffer);
    const { version, settings, classes, runs, current } = JSON.parse(metadata.training);
    isNewer = version > VERSION;
    const numbers = new Set(runs.map((/** @type {Entry} */ { number }) => number));
    demand(version === VERSION && runs.length <= MOST_LISTED && numbers.size === runs.length);
    const entries = runs.map((/** @type {any} */ stored) => entryOf(stored, tensors));
    return {
      settings: checked(settings),
      classes: classesOf(classes, "classes", tensors).map((one) => ({ ...one, id: newId() })),
      entries,
      current,
    };
  } catch {
    throw isNewer ? newer() : damaged();
  }
}

/** @param {unknown} isSound */
export function demand(isSound) {
  if (!isSound) throw new RangeError("Not as this page writes it");
}

/** @type {(tensors: Map<string, Tensor>, key: string) => Float32Array} */
const valuesIn = (tensors, key) => /** @type {Tensor} */ (tensors.get(key)).values;

/** @type {(names: string[], path: string, tensors: Map<string, Tensor>) => OwnClass[]} */
function classesOf(names, path, tensors) {
  const classes = names.map((name, i) => {
    const values = valuesIn(tensors, `${path}/${i}`);
    demand(values.length % sizeOf(INPUT) === 0);
    return {
      name,
      drawings: split(values, values.length / sizeOf(INPUT)).map((levels) =>
        Uint8Array.from(levels),
      ),
    };
  });
  return requireClasses(classes);
}

/**
 * A new run of the same settings says what the file must hold.
 * @type {(stored: any, tensors: Map<string, Tensor>) => Entry}
 */
export function entryOf(
  { number, isShown, classic, settings, classes, steps, curve, sums, worst, hasDiverged },
  tensors,
) {
  const run = newRun(checked(settings), classesOf(classes, `${number}/classes`, tensors));
  for (const [key, { values }] of run.parameters) {
    for (const [i, own] of [values, ...(run.memory.get(key) ?? [])].entries()) {
      const stored = valuesIn(tensors, i ? `${number}/${key}/${i - 1}` : `${number}/${key}`);
      demand(stored.length === own.length);
      own.set(stored);
    }
  }
  const figures = curve.flatMap((/** @type {any} */ { seen, training, heldOut }) =>
    [training, heldOut ?? training].flatMap(({ loss, accuracy }) => [seen, loss, accuracy]),
  );
  demand([...figures, worst, sums.loss, sums.right, sums.count].every(Number.isFinite));
  demand([number, steps].every((count) => Number.isSafeInteger(count) && count >= 0));
  demand(classic === undefined || Object.hasOwn(CLASSICS, classic));
  demand(
    settings.data === "own"
      ? run.classes.every(({ drawings }) => drawings.length)
      : String(classes) === String(upTo(10)),
  );
  return {
    id: newId(),
    number,
    isShown: !!isShown,
    classic,
    run: { ...run, steps, curve, sums, worst, hasDiverged: !!hasDiverged },
  };
}
