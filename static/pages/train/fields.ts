/** The Train page's state in a link. Its saved work is in the browser's database; see `autosave.ts`. */

import { READY_EXPERIMENTS } from "../../engine/training/experiments.ts";
import {
  CHOICES,
  checked,
  choices,
  differences,
  isSeed,
  NETWORKS,
  networkId,
  networkSettings,
  type Settings,
  USUAL,
} from "../../engine/training/settings.ts";
import { choiceField, PRESENTING, type Table } from "../../state/fields.ts";
import type { Fields } from "../../state/fragment.ts";
import { pack } from "../../state/packing.ts";

export interface State {
  /** Whether it shows the user's photos, which have no settings. */
  photos: boolean;
  /** Null in a link that has none. */
  settings: Settings | null;
  /** The ready experiment that the run on show is part of. */
  experiment: string | null;
  presenting: boolean;
}

export const TABLE: Table<State> = {
  photos: {
    read: (fields) => fields.peek("data") === "photos" && !!fields.take("data", String),
    write: (photos) => (photos ? { data: "photos" } : {}),
  },
  settings: { read: readSettings, write: (settings) => (settings ? settingFields(settings) : {}) },
  experiment: choiceField("classic", Object.keys(READY_EXPERIMENTS), null),
  presenting: PRESENTING,
};

const textOf = (value: unknown) => String(typeof value === "boolean" ? Number(value) : value);

/** `network` is always there, and marks a link that has settings. */
async function settingFields(settings: Settings) {
  const id = networkId(settings);
  const own = differences(settings, USUAL).filter((key) => key !== "layers" && key !== "frozen");
  return {
    network: id ?? (settings.frozen ? "frozen" : "lenet"),
    ...Object.fromEntries(own.map((key) => [key, textOf(settings[key])])),
    layers: !id && (await pack(settings.layers)),
  };
}

/**
 * Keeps every part that is sound.
 * @returns null if the link has no settings
 */
async function readSettings(fields: Fields): Promise<Settings | null> {
  if (!["network", "layers", "seed", ...Object.keys(CHOICES)].some((key) => fields.peek(key)))
    return null;
  const settings = {
    ...USUAL,
    ...networkSettings(fields.choice("network", Object.keys(NETWORKS)) ?? "lenet"),
  };
  for (const [key, { options }] of choices) {
    const value = fields.take(key, (text) => options.find((option) => textOf(option) === text));
    if (value !== null) Object.assign(settings, { [key]: value });
  }
  settings.seed =
    fields.take("seed", (text) => (/^\d+$/.test(text) && isSeed(+text) ? +text : null)) ??
    USUAL.seed;
  const sound = (layers: unknown) => checked({ ...USUAL, layers }).layers;
  return {
    ...settings,
    layers: (await fields.takePacked("layers", 100_000, sound)) ?? settings.layers,
  };
}
