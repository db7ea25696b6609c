/** What each kind of layer does, in one sentence. */

import { _, dimensions } from "../common/text.js";

/** @import {Layer} from "../common/api.js" */

/**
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
