/** How large a network the page trains. */

import { sizeOf, sum } from "../../common/arrays.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { architectureOf } from "../stack/costs.ts";
import type { Layer } from "../stack/layers.ts";

/** At the most multiply-adds, an example takes some 20 ms. A batch's values and gradients take 8 bytes each. */
const MOST = {
  multiplyAdds: 100_000_000,
  parameters: 1_500_000,
  values: 1_000_000,
  batchValues: 40_000_000,
};

/** Refuses a network that is too large for the page. */
export function requireSmall(input: number[], stack: Layer[], batch: number) {
  const { layers, parameters, multiply_adds: work } = architectureOf(input, stack);
  const values = sum(
    layers.map(({ shape }, i) => sizeOf(shape) * (stack[i].kind === "residual" ? 5 : 1)),
  );
  const limits: [number, number, string][] = [
    [parameters, MOST.parameters, _("parameters")],
    [work, MOST.multiplyAdds, _("multiply-adds")],
    [values, MOST.values, _("values in its layers")],
  ];
  const sizes = stack.flatMap(({ kernel, size, padding, dilation }) =>
    [kernel, size, padding, dilation].flat(),
  );
  if (sizes.some((size) => Number(size) > input[1]))
    throw new Refusal(
      _("Here a kernel, window, padding or dilation may be %(most)s at most.", { most: input[1] }),
    );
  for (const [count, most, what] of limits) {
    if (count <= most) continue;
    throw new Refusal(
      _(
        "This network has %(count)s %(what)s, and the page trains %(most)s at most. Use fewer filters or units, or pool sooner.",
        { count, what, most },
      ),
    );
  }
  if (batch * values <= MOST.batchValues) return;
  throw new Refusal(
    _("The page has room for %(most)s examples of this network at once. Choose a smaller batch.", {
      most: Math.floor(MOST.batchValues / values),
    }),
  );
}
