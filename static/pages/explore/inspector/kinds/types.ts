import type { FilterMaps, Layer, Working } from "../../../../engine/engine.ts";
import type { Parts } from "../../parts.ts";
import type { Content, Context } from "../parts.ts";

export interface Panels {
  unitPanel: (context: Context, working: Working) => Content[];
  filterPanel?: (context: Context, maps: FilterMaps) => Content[];
  /** In place of the panels of the layer and of its maps. */
  overview?: (
    parts: Pick<Parts, "engine" | "wiring" | "store">,
    layer: Layer,
    input: object,
  ) => Promise<(context: Context) => Content[]>;
}
