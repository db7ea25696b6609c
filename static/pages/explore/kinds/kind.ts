import type { Layer, Working } from "../../../engine/engine.ts";

/**
 * A unit's panel is a sentence, a line for each input, any further steps, and the value. A kind that
 * needs more has a working of its own, in `inspector/workings`.
 */
export interface Kind {
  /** What the layer does, in one sentence. */
  caption: (layer: Layer, source: string) => string;
  /** Of the stage that it starts, in plain words. */
  title?: (layer: Layer, isFirst: boolean) => string;
  /** By default they are plain. */
  edges?: "weighted" | "none";
  /** Whether its weights slide over maps. */
  hasKernels?: boolean;
  /** Whether each unit stands for the one at the same place in its source. */
  passesOn?: boolean;
  /** About one unit; by default the caption. */
  sentence?: (working: Working) => string;
  /** Of the inputs. */
  roles?: (working: Working) => [index: number, role: string][] | undefined;
  steps?: (working: Working, layer: Layer) => [label: string, value: number][];
  /** The label of the value. */
  result?: (working: Working) => string;
  /** Whether its working has no arithmetic that rounding could upset. */
  isExact?: boolean;
  /** What it does next with a value. */
  onward?: (name: string, value: number) => string;
}
