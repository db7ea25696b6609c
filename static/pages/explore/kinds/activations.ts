/** Activation functions, and the softmax. */

import { _, decimal } from "../../../common/text.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { Kind } from "./kind.ts";

const onward = (name: string, value: number) =>
  value > 0
    ? _("Next, %(name)s keeps it, as it is positive.", { name })
    : _("Next, %(name)s turns it to 0.", { name });

export const relu: Kind = {
  caption: (_layer, source) =>
    _("Keeps the positive values of %(source)s and turns the negative ones to zero.", { source }),
  passesOn: true,
  sentence: ({ inputs: [input] }) =>
    input > 0
      ? _("Its input is positive, so ReLU passes it on unchanged.")
      : _("Its input is not positive, so ReLU gives 0: this unit is off."),
  result: ({ inputs: [input] }) => _("max(0, %(input)s)", { input: decimal(input) }),
  isExact: true,
  onward,
};

/** By its formula, since torch's module calls it `hardtanh`. */
export const isRelu6 = ({ formula }: Layer) => formula === "min(max(x, 0), 6)";

export const relu6: Kind = {
  ...relu,
  caption: (_layer, source) =>
    _("ReLU6 turns the negative values of %(source)s to 0, and those above 6 to 6.", { source }),
  sentence: ({ inputs: [input] }) =>
    input <= 0
      ? _("Its input is not positive, so ReLU6 gives 0: this unit is off.")
      : input < 6
        ? _("Its input is between 0 and 6, so ReLU6 passes it on unchanged.")
        : _("Its input is 6 or more, so ReLU6 gives 6."),
  result: ({ inputs: [input] }) => `min(max(${decimal(input)}, 0), 6)`,
  onward: (name, value) =>
    value > 6 ? _("Next, %(name)s turns it to 6.", { name }) : onward(name, value),
};

export const activation: Kind = {
  caption: ({ function: name = "", formula = "" }, source) =>
    _("Puts each value x of %(source)s through %(name)s: %(formula)s.", {
      source,
      name,
      formula: written(formula),
    }),
  passesOn: true,
  result: ({ formula }) => written(formula),
};

/** @param formula in Python's notation */
const written = (formula: string) =>
  formula.replaceAll(" ** ", "^").replaceAll("*", "×").replaceAll("-", "−");

export const prelu: Kind = {
  caption: (_layer, source) =>
    _("Keeps the positive values of %(source)s, and multiplies the others by a learned slope.", {
      source,
    }),
  passesOn: true,
  steps: ({ inputs: [input], slope }) => (input > 0 ? [] : [[_("Times the slope"), slope]]),
};

export const softmax: Kind = {
  title: () => _("Vote"),
  caption: (_layer, source) =>
    _("Turns the scores of %(source)s into probabilities that add up to 1.", { source }),
};

export const logsoftmax: Kind = {
  ...softmax,
  caption: (_layer, source) =>
    _("Turns the scores of %(source)s into the logarithms of probabilities.", { source }),
  result: () => _("The logarithm of that"),
};
