/** What a diagram is made of. */

import type { GraphLayer as Layer } from "../../engine/stack/graph.ts";

export type { Layer };

export interface Part {
  /** A layer's name, or a module's path. */
  id: string;
  type:
    | "step"
    | "repeat"
    | "chain"
    | "residual"
    | "dense"
    | "branches"
    | "attention"
    | "transformer";
  /** All that it holds. */
  layers: Layer[];
  /** Of a step, the layer that its norm and ReLU belong to. */
  main: Layer;
  output: Layer;
  /** The ids of other parts. */
  sources: string[];
  inner?: Part[];
}
