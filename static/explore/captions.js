/** Layers and units in words. */

import { _, decimal } from "../common/text.js";
import { isMaps } from "../engine/reads.js";
import { kindOf } from "./kinds/kinds.js";

/** @import {Layer} from "../engine/engine.js" */
/** @import {Group} from "./folds.js" */
/** @import {Unit, Wiring} from "./wiring.js" */

/**
 * What a layer does, in one sentence; or the folded group that it stands for.
 * @param {Layer & {whole?: Layer, fold?: Group}} visible
 * @returns {string}
 */
export function captionOf({ fold, ...visible }) {
  if (fold) return foldCaption(fold);
  const layer = visible.whole ?? visible;
  return kindOf(layer).caption(layer, layer.sources.join(", "));
}

/** @param {Group} group */
function foldCaption({ members }) {
  const count = members.length;
  return members.some(({ shortcut }) => shortcut)
    ? _(
        "The output of %(count)s folded layers, with a skip round them. Press its name to open it.",
        { count },
      )
    : _("The output of %(count)s folded layers. Press its name to open it.", { count });
}

/**
 * Whether classes are words, and not digits or letters.
 * @param {string[]} classes
 */
export const hasLongNames = (classes) => classes.some(({ length }) => length > 2);

/**
 * Where a unit lies in its layer, in words.
 * @param {Wiring} wiring
 * @param {Unit} unit
 * @returns {string}
 */
export function placeOf(wiring, unit) {
  const layer = wiring.layer(unit.layer);
  if (layer.per_class) {
    const label = wiring.classes[unit.at];
    return hasLongNames(wiring.classes) ? label : _("class %(label)s", { label });
  }
  if (!isMaps(layer)) return _("unit %(index)s", { index: unit.at });
  const [map, row, column] = wiring.indicesOf(unit);
  return layer.shape[0] === 1
    ? _("row %(row)s, column %(column)s", { row, column })
    : _("map %(map)s, row %(row)s, column %(column)s", { map, row, column });
}

/**
 * @param {Wiring} wiring
 * @param {Unit} unit
 * @param {number} value
 * @returns {string}
 */
export function sayUnit(wiring, unit, value) {
  return _("%(layer)s, %(place)s: %(value)s", {
    layer: unit.layer,
    place: placeOf(wiring, unit),
    value: decimal(value),
  });
}

/**
 * One channel of a layer, by what it is there.
 * @param {Wiring} wiring
 * @param {Unit} unit any of its units
 * @returns {string}
 */
export function channelOf(wiring, unit) {
  const layer = wiring.layer(unit.layer);
  if (!isMaps(layer)) return placeOf(wiring, unit);
  const [index] = wiring.indicesOf(unit);
  return kindOf(layer).hasKernels
    ? _("filter %(index)s", { index })
    : _("map %(index)s", { index });
}
