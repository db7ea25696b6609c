import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const add: Kind = {
  caption: ({ shortcut, sources }, source) =>
    shortcut
      ? _("Adds a correction, %(correction)s, to %(input)s, which skipped the layers between.", {
          correction: sources.find((name) => name !== shortcut) ?? "",
          input: shortcut,
        })
      : _("Adds %(source)s, cell by cell.", { source }),
  sentence: ({ shortcut }) =>
    shortcut === undefined
      ? _("The sum of the same cell in each of its sources.")
      : _("The block’s input comes by the skip, and its layers only add a correction to it."),
  roles: ({ shortcut }) =>
    shortcut === undefined
      ? undefined
      : [
          [shortcut, _("Input, by the skip")],
          [1 - shortcut, _("+ Correction")],
        ],
};
