import { _ } from "../../../common/text.ts";
import type { Kind } from "./kinds.ts";

export const batchnorm: Kind = {
  caption: () => _("Shifts and scales each channel by amounts that were fixed in training."),
};
