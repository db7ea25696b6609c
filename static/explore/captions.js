/** Layers and units in words. */

import { _, decimal, dimensions } from "../common/text.js";
import { isMaps } from "./wiring.js";

/** @import {Layer} from "../common/api.js" */
/** @import {Group} from "./folds.js" */
/** @import {Unit, Wiring} from "./wiring.js" */

/**
 * What a layer does, in one sentence; or the folded group that it stands for.
 * @param {Layer & {whole?: Layer, fold?: Group}} seen
 * @returns {string}
 */
export function captionOf({ fold, ...seen }) {
  if (fold) return foldCaption(fold);
  const layer = seen.whole ?? seen;
  const count = layer.shape[0];
  const size = dimensions(layer.window?.size ?? layer.shape.slice(1));
  const source = layer.sources.join(", ");
  switch (layer.kind) {
    case "input":
      return inputCaption(layer, size);
    case "conv":
      return _(
        "Slides %(count)s learned %(size)s filters over %(source)s; each map is high where its filter’s pattern appears.",
        { count, size, source },
      );
    case "relu":
      return _("Keeps the positive values of %(source)s and turns the negative ones to zero.", {
        source,
      });
    case "activation":
      return _("Puts each value x of %(source)s through %(name)s: %(formula)s.", {
        source,
        name: layer.function ?? "",
        formula: written(layer.formula ?? ""),
      });
    case "pool":
      if (!isMaps(layer) || !layer.window) return adaptiveCaption(layer, size);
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
      return layer.shortcut
        ? _("Adds a correction, %(correction)s, to %(input)s, which skipped the layers between.", {
            correction: layer.sources.find((name) => name !== layer.shortcut) ?? "",
            input: layer.shortcut,
          })
        : _("Adds %(source)s, cell by cell.", { source });
    case "concat":
      return _("Stacks the channels of %(source)s.", { source });
    case "softmax":
      return _("Turns the scores of %(source)s into probabilities that add up to 1.", { source });
    case "logsoftmax":
      return _("Turns the scores of %(source)s into the logarithms of probabilities.", { source });
    default:
      if (layer.function?.includes("dropout")) {
        return _("Dropout was left on, so every run differs; give it training=self.training.");
      }
      return _("convscope cannot explain the operation %(name)s; this is its output.", {
        name: layer.function ?? "",
      });
  }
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
 * @param {Layer} layer
 * @param {string} size
 */
function inputCaption({ shape: [channels], signed }, size) {
  if (channels === 3) {
    return signed
      ? _(
          "Exactly what the network receives: %(size)s numbers each for red, green and blue, normalised.",
          { size },
        )
      : _("Exactly what the network receives: %(size)s numbers each for red, green and blue.", {
          size,
        });
  }
  return signed
    ? _(
        "Exactly what the network receives: %(size)s numbers, normalised so that black is below 0.",
        { size },
      )
    : _("Exactly what the network receives: %(size)s numbers, from 0 (black) to 1 (white).", {
        size,
      });
}

/**
 * @param {Layer} layer
 * @param {string} size that of its maps
 */
function adaptiveCaption(layer, size) {
  if (isMaps(layer)) {
    return layer.mode === "max"
      ? _("Cuts each map into %(size)s parts, and keeps the largest value of each.", { size })
      : _("Cuts each map into %(size)s parts, and keeps the average of each.", { size });
  }
  return layer.mode === "max"
    ? _("Keeps one number of each map, its largest: what was found stays, and where is lost.")
    : _("Keeps one number of each map, its average: what was found stays, and where is lost.");
}

/** @param {string} formula in Python's notation */
export const written = (formula) => formula.replaceAll("*", "×").replaceAll("-", "−");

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
  if (wiring.isClasses(layer)) {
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
  return layer.kind === "conv" ? _("filter %(index)s", { index }) : _("map %(index)s", { index });
}
