/** A run's settings in a link, written and read back. */

import {
  CHOICES,
  checked,
  choices,
  differences,
  isSeed,
  NETWORKS,
  networkId,
  networkSettings,
  USUAL,
} from "../../engine/training/settings.ts";
import type { Settings } from "../../engine/training/train.ts";
import type { Fields } from "../../state/fragment.ts";
import { pack, unpack } from "../../state/packing.ts";

const textOf = (value: unknown) => String(typeof value === "boolean" ? Number(value) : value);

/** `network` is always there, and marks a link that has settings. */
export async function settingFields(settings: Settings) {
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
export async function readSettings(fields: Fields): Promise<Settings | null> {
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
  const layers = await unpack(fields.peek("layers"), 100_000)
    .then((own) => checked({ ...USUAL, layers: own }).layers)
    .catch(() => null);
  return { ...settings, layers: fields.take("layers", () => layers) ?? settings.layers };
}
