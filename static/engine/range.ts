/** The range of pixels that a user's own model is given. It is the tab's choice, and never the server's. */

import { location } from "../common/host.ts";
import { namesInput } from "../state/fragment.ts";
import { saved } from "../state/work.ts";
import { site } from "./site.ts";

/** What the address says or, if that is no link to an input, the tab. Undefined is the model's own. */
export function askedRange() {
  if (!site.ranges) return undefined;
  const [fields, query] = [location.hash, location.search].map(
    (text) => new URLSearchParams(text.slice(1)),
  );
  const own = namesInput(fields) ? null : saved(site.ranges.key);
  const name = fields.get("range") ?? query.get("range") ?? own;
  return site.ranges.others.find((other) => other === name);
}

/** Another range takes another page load, as another model does. */
export const RANGE = askedRange();

export const rangeOf = (model: string) => (model === "custom" ? RANGE : undefined);
