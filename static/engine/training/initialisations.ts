/** The rules for a network's first weights. Each draws evenly from −reach to reach. */

import { _ } from "../../common/text.ts";

interface Initialisation {
  name: string;
  /** `fanIn` weights lead into each unit, and `fanOut` lead out of each input. */
  reach: (fanIn: number, fanOut: number) => number;
  /** The lines that do the same to a PyTorch `module`. */
  pytorch: string[];
}

const lecun = (fanIn: number) => Math.sqrt(3 / fanIn);
const LECUN = 'nn.init.kaiming_uniform_(module.weight, nonlinearity="linear")';

const scaled = (name: string, factor: number): Initialisation => ({
  name,
  reach: (fanIn) => factor * lecun(fanIn),
  pytorch: [LECUN, `module.weight.data *= ${factor}`],
});

/** Links hold these ids, so their rules may not change. */
export const INITIALISATIONS: Record<string, Initialisation> = {
  // A weighted sum is then as large as its inputs.
  lecun: { name: _("LeCun"), reach: lecun, pytorch: [LECUN] },
  // Twice the variance makes up for the half that a ReLU drops.
  he: {
    name: _("He"),
    reach: (fanIn) => Math.sqrt(6 / fanIn),
    pytorch: ['nn.init.kaiming_uniform_(module.weight, nonlinearity="relu")'],
  },
  // Between what keeps the size of the values, and what keeps that of the gradients.
  xavier: {
    name: _("Xavier"),
    reach: (fanIn, fanOut) => Math.sqrt(6 / (fanIn + fanOut)),
    pytorch: ["nn.init.xavier_uniform_(module.weight)"],
  },
  small: scaled(_("Too small"), 0.1),
  large: scaled(_("Too large"), 10),
  zeros: { name: _("All zeros"), reach: () => 0, pytorch: ["nn.init.zeros_(module.weight)"] },
};
