/** What a panel of the inspector is, and what it is given. See docs/adding-a-panel.md. */

import type { Signal } from "@preact/signals-core";
import { rangeOf } from "../../../common/outliers.ts";
import type { Shade } from "../../../components/paint.ts";
import type { Content } from "../../../components/view.ts";
import type { Engine, Layer, Working } from "../../../engine/engine.ts";
import type { ActivationCache } from "../activations.ts";
import type { Selection, Store } from "../store.ts";
import type { Unit, Wiring } from "../wiring.ts";

export interface Context {
  engine: Engine;
  wiring: Wiring;
  store: Store;
  activations: ActivationCache;
  selection: Selection;
  /** The selected one. */
  layer: Layer;
  /** What the engine takes for the input on show. */
  input: object;
  choices: Choices;
  showMore: () => void;
  /** Selects a unit, and shows its working. */
  goTo: (unit: Unit) => void;
  /** Outlines a unit in the network, or none. */
  pointAt: (unit: Unit | null) => void;
}

/** What the user has unfolded in a panel. It lasts while the layer and the tab stay the same. */
export interface Choices {
  /** A long list shows this many times its first few. */
  more: Signal<number>;
  /** The kernel that a working has written out. */
  shownKernel?: number;
}

/** It is drawn again when a signal that it reads has changed, such as the theme. */
export type View = () => Content;

/** A part of the Layer or Filter tab. It fetches its numbers, or gives null if it does not apply. */
export type Section = (context: Context) => Promise<View | null>;

/** How one unit of a kind of layer got its value. */
export type Explanation = (context: Context, working: Working) => Content;

/** All that a tab shows. `value` is the selected unit's, and `written` is how the title shows it. */
export type Panel = { view: View; value?: number; written?: string };

/**
 * @param name that of a layer
 * @param values some of its own, which may lie outside what is visible
 * @param maps how many those are from
 */
export function shadeOf(
  { wiring, activations }: Context,
  name: string,
  values: ArrayLike<number> = [],
  maps = 1,
): Shade {
  const layer = wiring.layer(name);
  const limit = activations.limitOfMaps(layer, values, maps);
  return { scale: activations.scale(layer), limit, range: rangeOf(values) };
}

export const weightShade = ({ activations, layer }: Context): Shade => ({
  scale: activations.signed,
  limit: activations.weights.limit(layer),
});
