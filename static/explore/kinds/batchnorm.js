import { _ } from "../../common/text.js";

/** @type {import("./kinds.js").Kind} */
export const batchnorm = {
  caption: () => _("Shifts and scales each channel by amounts that were fixed in training."),
  steps: ({ mean, deviation, scale, shift }) => [
    [_("Less the mean"), mean],
    [_("Divided by the deviation"), deviation],
    [_("Times the scale"), scale],
    [_("Plus the shift"), shift],
  ],
};
