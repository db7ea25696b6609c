/** An adversarial example: the input, nudged until the network takes it for another class. */

import { folded, type Tensor } from "../../common/arrays.ts";
import type { Computing, Graph } from "../types.ts";

/** One step changes each pixel by one level of the 255 between black and white. */
export const LEVELS = 255;
const MOST_STEPS = 128;

/**
 * Each step moves every pixel against the sign of its gradient (Kurakin, Goodfellow and Bengio, 2016).
 * It ends once the class has more than half of the probability.
 * @param given an input
 * @returns no pixel has changed by more than `levels`
 */
export async function fool(
  engine: Computing,
  { layers: [{ name }], mean, std }: Pick<Graph, "layers" | "mean" | "std">,
  given: { edits?: object; updates?: object },
  label: number,
  goesOn: (steps: number) => boolean,
): Promise<{ input: object; before: Tensor; after: Tensor; levels: number; isFooled: boolean }> {
  const before = (await engine.activations(given, { layers: name })).tensors.get(name) as Tensor;
  const { shape } = before;
  const ofChannel = (own: number[], at: number): number =>
    own[Math.floor(at / (shape[1] * shape[2])) % own.length];
  const changes = Object.entries(given).filter(([key]) => key === "edits" || key === "updates");
  let { values } = before;
  for (let steps = 0; ; steps++) {
    const input = { tensor: folded([...values], shape), ...Object.fromEntries(changes) };
    const { loss, tensors } = await engine.gradients(input, { label, layers: name });
    const isFooled = loss < Math.LN2;
    if (isFooled || steps === MOST_STEPS || !goesOn(steps)) {
      const moved = values.map(
        (value, i) => Math.abs(value - before.values[i]) * ofChannel(std, i),
      );
      const levels = Math.round(LEVELS * moved.reduce((most, each) => Math.max(most, each)));
      return { input, before, after: { shape, values }, levels, isFooled };
    }
    const grad = tensors.get(name)?.values ?? [];
    values = values.map((value, i) => {
      const middle = ofChannel(mean, i);
      const spread = ofChannel(std, i);
      const next = value - Math.sign(grad[i]) / LEVELS / spread;
      const black = -middle / spread;
      const white = (1 - middle) / spread;
      return Math.min(Math.max(next, Math.min(black, value)), Math.max(white, value));
    });
  }
}
