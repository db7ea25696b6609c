/** In words: how each kind of layer hands its gradient back. */

import { _, decimal } from "../../../common/text.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { Terms } from "../../../engine/network/readers.ts";
import { isRelu6 } from "../kinds/activations.ts";

export function ruleOfLayer(layer: Layer) {
  const { kind, mode, name, window } = layer;
  if (isRelu6(layer))
    return _("%(name)s is a gate: the gradient passes only where the value was between 0 and 6.", {
      name,
    });
  // A 1×1 kernel has one window on each unit, and nothing to flip.
  if (kind === "conv" && String(window?.size) === "1,1")
    return _(
      "Each filter of %(name)s hands back its gradient at this place, times its weight for this map.",
      { name },
    );
  const pool =
    mode === "max"
      ? _("%(name)s gives each window’s whole gradient to its winner.", { name })
      : _("%(name)s shares each window’s gradient out evenly.", { name });
  const copied = _("%(name)s only moved the value, so it moves the gradient back.", { name });
  const rules: Partial<Record<Layer["kind"], string>> = {
    conv: _(
      "Several windows of %(name)s read the unit, each with another weight. So their gradients meet the kernel flipped, and all add up.",
      { name },
    ),
    linear: _("Each unit of %(name)s hands back its gradient, times its weight for this unit.", {
      name,
    }),
    relu: _("%(name)s is a gate: the gradient passes only where the value was positive.", { name }),
    add: _("%(name)s is a sum, and hands its whole gradient to each of its sources.", { name }),
    multiply: _("%(name)s is a product, so the slope of one factor is the other factor.", { name }),
    pool,
    flatten: copied,
    concat: copied,
    pad: copied,
    reshape: copied,
  };
  return (
    rules[kind] ??
    _("%(name)s hands back its gradient, times how fast it changes with this unit.", { name })
  );
}

/**
 * For one unit that the layer read.
 * @param own the unit's value
 */
export function ruleFor(layer: Layer, { slopes }: Terms, own: number) {
  const facts = { name: layer.name, value: decimal(own) };
  const passes = slopes.some(Boolean);
  if (layer.kind === "relu") {
    return passes
      ? _(
          "Its value, %(value)s, is positive. So the gate of %(name)s is open, and the gradient passes unchanged.",
          facts,
        )
      : _(
          "Its value, %(value)s, is not positive. So the gate of %(name)s is shut, and no gradient passes.",
          facts,
        );
  }
  if (layer.mode !== "max") return ruleOfLayer(layer);
  return passes
    ? _("It won a window of %(name)s, and the winner takes that window’s whole gradient.", facts)
    : _(
        "It won no window of %(name)s. A small change to it would change nothing, so it gets no gradient.",
        facts,
      );
}
