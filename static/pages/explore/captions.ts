/** Layers and units in words. */

import { _, decimal } from "../../common/text.ts";
import type { Layer } from "../../engine/engine.ts";
import { placeOnGrid } from "../../engine/maps.ts";
import { isMaps } from "../../engine/reads.ts";
import type { Group } from "./folds.ts";
import { kindOf } from "./kinds/kinds.ts";
import type { Drawn } from "./visible-layers.ts";
import type { Unit, Wiring } from "./wiring.ts";

type Tokens = NonNullable<Layer["tokens"]>[0];

/** What a layer does, in one sentence; or the folded group that it stands for. */
export function captionOf({ fold, among, base, ...visible }: Layer & Partial<Drawn>): string {
  const layer = visible.whole ?? visible;
  const own = fold ? foldCaption(fold) : kindOf(layer).caption(layer, layer.sources.join(", "));
  if (among === undefined) return own;
  const shown =
    among || base
      ? _("Shown: the most active maps of what this block added.")
      : _("Shown: its most active maps for this input.");
  return `${shown} ${own}`;
}

function foldCaption({ members }: Group) {
  const count = members.length;
  return members.some(({ shortcut }) => shortcut)
    ? _(
        "The output of %(count)s folded layers, with a skip round them. Press its name to open it.",
        { count },
      )
    : _("The output of %(count)s folded layers. Press its name to open it.", { count });
}

/** Whether classes are words, and not digits or letters. */
export const hasLongNames = (classes: string[]) => classes.some(({ length }) => length > 2);

/** Where a unit lies in its layer, in words. */
export function placeOf(wiring: Wiring, unit: Unit): string {
  const layer = wiring.layer(unit.layer);
  if (layer.per_class) {
    const label = wiring.classes[unit.at];
    return hasLongNames(wiring.classes) ? label : _("class %(label)s", { label });
  }
  if (layer.tokens) {
    const [channel] = placeOnGrid(layer, unit.at);
    const [token, key] = layer.tokens.map((own) =>
      tokenName(own, wiring.indicesOf(unit)[own.axis]),
    );
    const head = Math.floor(channel / Number(layer.shape.at(-2)));
    return key
      ? _("head %(head)s, %(token)s to %(key)s", { head, token, key })
      : _("%(token)s, feature %(channel)s", { token, channel });
  }
  if (!isMaps(layer)) return _("unit %(index)s", { index: unit.at });
  const [map, row, column] = wiring.indicesOf(unit);
  return layer.shape[0] === 1
    ? _("row %(row)s, column %(column)s", { row, column })
    : _("map %(map)s, row %(row)s, column %(column)s", { map, row, column });
}

export function tokenName({ first, rows, columns }: Tokens, index: number) {
  const cell = index - first;
  return cell < 0 || cell >= rows * columns
    ? _("class token")
    : _("patch (%(row)s, %(column)s)", { row: Math.floor(cell / columns), column: cell % columns });
}

export function sayUnit(wiring: Wiring, unit: Unit, value: number): string {
  return _("%(layer)s, %(place)s: %(value)s", {
    layer: unit.layer,
    place: placeOf(wiring, unit),
    value: decimal(value),
  });
}

/**
 * One channel of a layer, by what it is there.
 * @param unit any of its units
 */
export function channelOf(wiring: Wiring, unit: Unit): string {
  const layer = wiring.layer(unit.layer);
  if (!isMaps(layer) && !layer.tokens) return placeOf(wiring, unit);
  const index = wiring.channelOf(unit);
  return kindOf(layer).hasKernels
    ? _("filter %(index)s", { index })
    : _("map %(index)s", { index });
}
