/** Max pooling and average pooling. */

import { _, dimensions } from "../../../common/text.ts";
import type { Kind } from "./kind.ts";

export const pool: Kind = {
  title: ({ mode }) => (mode === "max" ? _("Keep the strongest") : _("Take the average")),
  caption({ mode, window, shape: [, rows, columns] }) {
    const isMax = mode === "max";
    const size = dimensions(window?.size ?? [rows, columns]);
    if (rows * columns === 1) {
      return isMax
        ? _("Keeps one number of each map, its largest: what was found stays, and where is lost.")
        : _("Keeps one number of each map, its average: what was found stays, and where is lost.");
    }
    if (!window) {
      return isMax
        ? _("Cuts each map into %(size)s parts, and keeps the largest value of each.", { size })
        : _("Cuts each map into %(size)s parts, and keeps the average of each.", { size });
    }
    if (Math.max(...window.stride) === 1) {
      return isMax
        ? _("Keeps the largest value in the %(size)s window at every place.", { size })
        : _("Keeps the average of the %(size)s window at every place.", { size });
    }
    return isMax
      ? _("Keeps only the largest value in each %(size)s window, so the maps shrink.", { size })
      : _("Keeps the average of each %(size)s window, so the maps shrink.", { size });
  },
};
