import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const flatten: Kind = {
  caption: ({ shape: [count] }, source) =>
    _("Lays the maps of %(source)s out as one list of %(count)s numbers, unchanged.", {
      count,
      source,
    }),
  passesOn: true,
  sentence: () => _("The same number, only in another place."),
  isExact: true,
};
