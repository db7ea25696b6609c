import type { Fit } from "../../engine/engine.ts";
import type { OwnData } from "../../engine/site.ts";
import type { Limits } from "./pad/ink.ts";

/** What the server tells a page that has a pad. */
export interface Config {
  model: string;
  /** The model that the address names, if the server lacks it. */
  missing: string | null;
  fit: Fit;
  isColour: boolean;
  data?: OwnData;
  pad: number;
  bodyBytes: number;
  limits: Limits & { edits: number; value: number };
}
