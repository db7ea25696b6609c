/** The user's classes, drawings, photos and runs as one file. See docs/reference/formats.md. */

import { sizeOf, split, type Tensor, upTo } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { readSafetensors } from "../../engine/safetensors.ts";
import type { OwnClass } from "../../engine/training/examples.ts";
import { READY_EXPERIMENTS } from "../../engine/training/experiments.ts";
import { newRun, type Point } from "../../engine/training/run.ts";
import { checked, INPUT, type Settings, USUAL } from "../../engine/training/settings.ts";
import { type Entry, isKept, MOST_LISTED, newId, type Work } from "../../engine/training/work.ts";
import { safetensorsOf } from "../../engine/training/writing.ts";
import { type Album, noAlbum, photosIn } from "../../engine/transfer/album.ts";
import { capped } from "../../state/packing.ts";
import { requireClasses, requirePhotoClasses } from "./class-rules.ts";

/** What a released version has stored must go on opening. */
export const VERSION = 2;
const MOST_BYTES = 500_000_000;
const STATISTICS = ["spread", "dead", "gradient", "update"] as const;

export type Arrays = Map<
  string,
  { shape: number[]; values: Float32Array | Float64Array | Uint8Array }
>;

/** Puts their drawings in `tensors`, and gives their names. */
function describeClasses(classes: OwnClass[], path: string, tensors: Arrays): string[] {
  return classes.map(({ name, drawings }, i) => {
    const values = new Uint8Array(drawings.length * sizeOf(INPUT));
    for (const [at, levels] of drawings.entries()) values.set(levels, at * levels.length);
    tensors.set(`${path}/${i}`, { shape: [drawings.length, ...INPUT], values });
    return name;
  });
}

/** Puts its arrays in `tensors`, and gives the rest. */
export function describeRun({ number, isShown, classic, run }: Entry, tensors: Arrays) {
  const { parameters, memory, ...rest } = run;
  for (const [key, { shape, values }] of parameters) {
    tensors.set(`${number}/${key}`, { shape, values });
    for (const [i, own] of memory.get(key)?.entries() ?? [])
      tensors.set(`${number}/${key}/${i}`, { shape, values: own });
  }
  const classes = describeClasses(run.classes, `${number}/classes`, tensors);
  return { number, isShown, classic, ...rest, classes };
}

/** Puts each photo's PNG file in `tensors`. Gives each class's name, and the burst of each photo. */
function describePhotos({ classes }: Album, tensors: Arrays) {
  if (!photosIn(classes).length) return;
  return classes.map(({ name, photos }, label) => {
    for (const [i, { bytes }] of photos.entries())
      tensors.set(`photos/${label}/${i}`, { shape: [bytes.length], values: bytes });
    const bursts = [...new Set(photos.map(({ burst }) => burst))];
    return { name, bursts: photos.map(({ burst }) => bursts.indexOf(burst)) };
  });
}

function albumOf(stored: { name: string; bursts: number[] }[], tensors: Map<string, Tensor>) {
  const classes = stored.map(({ name, bursts }, label) => {
    demand(bursts.every(Number.isSafeInteger));
    const id = newId();
    const photos = bursts.map((burst, i) => ({
      id: newId(),
      burst: `${id} ${burst}`,
      bytes: new Uint8Array(valuesIn(tensors, `photos/${label}/${i}`)),
    }));
    return { id, name, photos };
  });
  return { classes: requirePhotoClasses(classes), deletions: 0 };
}

/** In the safetensors format. */
function written({ settings, classes: own, album, entries, current }: Work) {
  const tensors: Arrays = new Map();
  const runs = entries.filter(isKept).map((entry) => describeRun(entry, tensors));
  const classes = describeClasses(own, "classes", tensors);
  const photos = describePhotos(album, tensors);
  return safetensorsOf(tensors, {
    training: { version: VERSION, settings, classes, photos, runs, current },
  });
}

/** The checksum of gzip shows when a saved file has been damaged. */
export const packed = (work: Work) =>
  new Response(written(work).stream().pipeThrough(new CompressionStream("gzip"))).blob();

export async function unpacked(file: Blob): Promise<Work> {
  const stream = file
    .stream()
    .pipeThrough(new DecompressionStream("gzip"))
    .pipeThrough(capped(MOST_BYTES));
  return workIn(await new Response(stream).arrayBuffer().catch(() => Promise.reject(damaged())));
}

export const damaged = () => new Refusal(_("It is damaged, or was not saved by this page."));
export const newer = () =>
  new Refusal(_("It was saved by a newer convscope, and cannot be opened here."));

export function workIn(buffer: ArrayBuffer): Work {
  let isNewer = false;
  try {
    const { tensors, metadata } = readSafetensors(buffer);
    const { version, settings, classes, photos, runs, current } = JSON.parse(metadata.training);
    isNewer = version > VERSION;
    const numbers = new Set(runs.map(({ number }: Entry) => number));
    demand(runs.length <= MOST_LISTED && numbers.size === runs.length);
    const entries = runs.map((stored: any) => entryOf(stored, tensors, version));
    return {
      settings: settingsOf(settings, version),
      classes: classesOf(classes, "classes", tensors).map((one) => ({ ...one, id: newId() })),
      album: photos ? albumOf(photos, tensors) : noAlbum(),
      entries,
      current,
    };
  } catch {
    throw isNewer ? newer() : damaged();
  }
}

export function demand(isSound: unknown) {
  if (!isSound) throw new RangeError("Not as this page writes it");
}

export const isReadable = (version: unknown) => version === 1 || version === VERSION;

/** Version 1 had no choice of activation or of initialisation. */
export function settingsOf(stored: any, version: number): Settings {
  demand(isReadable(version));
  const { activation, initialisation } = USUAL;
  return checked(version === 1 ? { ...stored, activation, initialisation } : stored);
}

const valuesIn = (tensors: Map<string, Tensor>, key: string): Float32Array =>
  (tensors.get(key) as Tensor).values;

function classesOf(names: string[], path: string, tensors: Map<string, Tensor>): OwnClass[] {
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

function hasSoundLayers({ layers = {} }: Point) {
  const figures = Object.values(layers).flatMap((own) => STATISTICS.map((key) => own[key]));
  const isRecord = typeof layers === "object" && !Array.isArray(layers);
  return isRecord && figures.every((one) => one === null || typeof one === "number");
}

/** A new run of the same settings says what the file must hold. */
export function entryOf(
  { number, isShown, classic, settings, classes, steps, curve, sums, worst, hasDiverged }: any,
  tensors: Map<string, Tensor>,
  version: number,
): Entry {
  const run = newRun(
    settingsOf(settings, version),
    classesOf(classes, `${number}/classes`, tensors),
  );
  for (const [key, { values }] of run.parameters) {
    for (const [i, own] of [values, ...(run.memory.get(key) ?? [])].entries()) {
      const stored = valuesIn(tensors, i ? `${number}/${key}/${i - 1}` : `${number}/${key}`);
      demand(stored.length === own.length);
      own.set(stored);
    }
  }
  const figures = curve.flatMap(({ seen, training, heldOut }: any) =>
    [training, heldOut ?? training].flatMap(({ loss, accuracy }) => [seen, loss, accuracy]),
  );
  demand([...figures, worst, sums.loss, sums.right, sums.count].every(Number.isFinite));
  demand(curve.every(hasSoundLayers));
  demand([number, steps].every((count) => Number.isSafeInteger(count) && count >= 0));
  demand(classic === undefined || Object.hasOwn(READY_EXPERIMENTS, classic));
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
