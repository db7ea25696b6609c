/** A backward pass and a transposed convolution as PyTorch programs. */

import { keywords, size } from "../../../common/python.ts";
import { pairOf } from "../../../engine/playground/window.ts";
import type { Backwards, Size, Transposed } from "../documents.ts";
import { array, inBoth } from "./python.ts";

const options = (sizes: Record<string, Size>) =>
  keywords(
    Object.fromEntries(Object.entries(sizes).map(([name, own]) => [name, size(pairOf(own))])),
  );

const inPyTorch = (lines: (string | false)[]) => ({ pytorch: inBoth(() => lines).pytorch });

export function backwardsCode(doc: Backwards) {
  const { mode, input, kernel, bias, upstream, window, stride, padding, dilation, relu } = doc;
  const pool = mode === "max" ? "max_pool2d" : "avg_pool2d";
  const leaves = Object.entries(mode === "conv" ? { x: input, kernel, bias } : { x: input });
  return inPyTorch([
    ...leaves.map(([name, values]) => `${array("pytorch", name, values)}.requires_grad_()`),
    array("pytorch", "upstream", upstream),
    "",
    mode === "conv"
      ? `y = F.conv2d(x, kernel, bias${options({ stride, padding, dilation })})`
      : `y = F.${pool}(x${options({ kernel_size: window, stride, padding })})`,
    mode === "conv" && relu && "y = F.relu(y)",
    "y.backward(upstream)",
    ...leaves.map(([name]) => `print(${name}.grad)`),
  ]);
}

export function transposedCode({ input, kernel, stride, padding, dilation, extra }: Transposed) {
  const how = options({ stride, padding, dilation, output_padding: extra });
  return inPyTorch([
    array("pytorch", "x", input),
    array("pytorch", "kernel", kernel),
    "",
    `print(F.conv_transpose2d(x[None], kernel[None, None]${how})[0])`,
  ]);
}
