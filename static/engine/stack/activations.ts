/** The activations that can take the place of a stack's ReLUs. */

import { _ } from "../../common/text.ts";
import type { Layer as Described } from "../types.ts";

interface Activation {
  name: string;
  /** In PyTorch, as a module and as a function. */
  module: string;
  call: string;
  /** What the server says of such a layer. */
  described: Partial<Described> & Pick<Described, "kind">;
}

/** By torch's name. Links hold these ids. */
export const ACTIVATIONS: Record<string, Activation> = {
  relu: { name: _("ReLU"), module: "nn.ReLU()", call: "torch.relu", described: { kind: "relu" } },
  leaky_relu: {
    name: _("Leaky ReLU"),
    module: "nn.LeakyReLU()",
    call: "nn.functional.leaky_relu",
    described: {
      kind: "activation",
      function: "leaky_relu",
      formula: "max(0, x) + 0.01 * min(0, x)",
      arguments: { negative_slope: 0.01 },
    },
  },
  tanh: {
    name: _("Tanh"),
    module: "nn.Tanh()",
    call: "torch.tanh",
    described: { kind: "activation", function: "tanh", formula: "tanh(x)", arguments: {} },
  },
  sigmoid: {
    name: _("Sigmoid"),
    module: "nn.Sigmoid()",
    call: "torch.sigmoid",
    described: {
      kind: "activation",
      function: "sigmoid",
      formula: "1 / (1 + exp(-x))",
      arguments: {},
    },
  },
};

export const activationOf = ({ activation = "relu" }: Record<string, any>) =>
  ACTIVATIONS[activation];
