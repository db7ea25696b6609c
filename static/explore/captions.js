/** Layers and units in words. */

import { _, decimal, dimensions } from "../common/text.js";
import { isMaps } from "./wiring.js";

/** @import {Layer} from "../common/api.js" */
/** @import {Unit, Wiring} from "./wiring.js" */

/**
 * What a layer does, in one sentence.
 * @param {Layer} layer
 * @returns {string}
 */
export function captionOf(layer) {
  const count = layer.shape[0];
  const size = dimensions(layer.window?.size ?? layer.shape.slice(1));
  const source = layer.sources.join(", ");
  switch (layer.kind) {
    case "input":
      return _(
        "Exactly what the network receives: %(size)s numbers, from 0 (black) to 1 (white).",
        {
          size,
        },
      );
    case "conv":
      return _(
        "Slides %(count)s learned %(size)s filters over %(source)s; each map is high where its filter’s pattern appears.",
        { count, size, source },
      );
    case "relu":
      return _("Keeps the positive values of %(source)s and turns the negative ones to zero.", {
        source,
      });
    case "pool":
      return layer.mode === "max"
        ? _("Keeps only the largest value in each %(size)s window, so the maps shrink.", { size })
        : _("Keeps the average of each %(size)s window, so the maps shrink.", { size });
    case "flatten":
      return _("Lays the maps of %(source)s out as one list of %(count)s numbers, unchanged.", {
        count,
        source,
      });
    case "linear":
      return _("Each of %(count)s units is a learned weighted sum of every number in %(source)s.", {
        count,
        source,
      });
    case "batchnorm":
      return _("Shifts and scales each channel by amounts that were fixed in training.");
    case "add":
      return _("Adds %(source)s, cell by cell.", { source });
    case "concat":
      return _("Stacks the channels of %(source)s.", { source });
    case "softmax":
      return _("Turns the scores of %(source)s into probabilities that add up to 1.", { source });
    default:
      return _("An operation that convscope cannot explain; this is its output.");
  }
}

/**
 * Where a unit lies in its layer, in words.
 * @param {Wiring} wiring
 * @param {Unit} unit
 * @returns {string}
 */
export function placeOf(wiring, unit) {
  const layer = wiring.layer(unit.layer);
  if (wiring.isClasses(layer)) return _("class %(label)s", { label: wiring.classes[unit.at] });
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
  return layer.kind === "conv" ? _("filter %(index)s", { index }) : _("map %(index)s", { index });
}
