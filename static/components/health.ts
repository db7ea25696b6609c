/** What a pass over the user's data found, in words. */

import { _, share } from "../common/text.ts";
import type { FilterHealth, SurveySummary } from "../engine/api.d.ts";
import type { Graph } from "../engine/engine.ts";

export const faultyIn = ({ dead, near_zero: small }: FilterHealth) =>
  [...new Set([...dead, ...small])].sort((a, b) => a - b);

/** A healthy network may lose half of a dense layer, so only far more than that is a sign. */
export const isOrdinary = (layer: FilterHealth) => faultyIn(layer).length <= 0.75 * layer.filters;

export function faultsOf(
  { layers: [first], filters, dead, near_zero: small }: FilterHealth,
  { layers }: Graph,
): string {
  const counts = { count: dead.length, filters };
  const silent =
    layers.find(({ name }) => name === first)?.kind === "linear"
      ? _("%(count)s of its %(filters)s units never fire on your data.", counts)
      : _("%(count)s of its %(filters)s filters never fire on your data.", counts);
  const faint = _("Weights near zero: %(count)s of %(filters)s.", { count: small.length, filters });
  return [dead.length && silent, small.length && faint].filter(Boolean).join(" ");
}

export const scoreOf = ({ total, correct }: SurveySummary) =>
  correct === null
    ? _("Your %(total)s pictures have been read.", { total })
    : _("Its accuracy on your %(total)s pictures is %(share)s.", {
        total,
        share: share(correct / total || 0),
      });
