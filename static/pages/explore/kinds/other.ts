import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const other: Kind = {
  caption: ({ function: name = "" }) =>
    name.includes("dropout")
      ? _("Dropout was left on, so every run differs; give it training=self.training.")
      : _("convscope cannot explain the operation %(name)s; this is its output.", { name }),
  edges: "none",
  isExact: true,
};
