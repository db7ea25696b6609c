/** Settings in a few words: to tell runs apart, and to say what is chosen. */

import { isEqual } from "../../common/equal.ts";
import { _ } from "../../common/text.ts";
import { KINDS, type Layer, titleOf } from "../../engine/stack/layers.ts";
import {
  choices,
  differences,
  labelOf,
  NETWORKS,
  networkId,
  type Settings,
  USUAL,
} from "../../engine/training/settings.ts";

/** A run's network, and whatever tells it from the others. */
export function describe(settings: Settings, others: Settings[]): string {
  const keys = others.flatMap((other) => differences(settings, other));
  const edited = networkId(settings) ? [] : others.filter((other) => !networkId(other));
  const edits = new Set(edited.flatMap(({ layers }) => firstEdit(settings, layers)));
  // A switch is named only where it is on, and the list shows how far each run has gone.
  const named = keys.filter((key) => settings[key] !== false && key !== "length");
  return [networkOf(settings), ...edits, ...inWords(settings, named)].join(" · ");
}

/** The network, its optimiser, and whatever is not as usual. The page shows the data apart. */
export function summarise(settings: Settings): string {
  const unusual = differences(settings, USUAL).filter((key) => key !== "data");
  return [networkOf(settings), ...inWords(settings, ["optimiser", "rate", ...unusual])].join(" · ");
}

const networkOf = (settings: Settings) =>
  NETWORKS[networkId(settings) ?? ""]?.title ??
  (settings.frozen ? _("Your network, on frozen filters") : _("Your network"));

function inWords(settings: Settings, keys: (keyof Settings)[]) {
  const parts = choices.flatMap(([key, { format = String }]) => {
    const label = labelOf(key, settings);
    const value = settings[key];
    if (!keys.includes(key) || (key === "count" && settings.data === "own")) return [];
    if (typeof value === "boolean") return value ? label : _("%(setting)s off", { setting: label });
    if (key === "initialisation")
      return _("%(label)s: %(reason)s", { label, reason: format(value) });
    return typeof value === "string" ? format(value) : `${label} ${format(value)}`;
  });
  return keys.includes("seed") ? [...parts, `${_("Seed")} ${settings.seed}`] : parts;
}

/** What `layers` has at the first place where `others` has something else. They are numbered as in the editor. */
function firstEdit({ layers, activation }: Settings, others: Layer[]): string[] {
  const index = layers.findIndex((layer, i) => !isEqual(layer, others[i]));
  if (index < 0)
    return layers.length < others.length ? [_("Layers: %(count)s", { count: layers.length })] : [];
  const layer = layers[index];
  const other = others[index];
  const { settings } = KINDS[layer.kind];
  const key = Object.keys(settings).find((one) => !isEqual(layer[one], other?.[one]));
  // A pool without a stride moves by its size.
  const what =
    key && layer.kind === other?.kind
      ? `${settings[key][0]} ${[layer[key] ?? layer.size].flat().join("×")}`
      : titleOf({ ...layer, activation });
  return [_("Layer %(index)s: %(what)s", { index, what })];
}
