/** Pieces of the NumPy and PyTorch programs that the page offers to copy. */

import type { Geometry } from "../../../engine/api.d.ts";
import { written } from "../../../engine/playground/nested.ts";
import type { Code } from "../types.ts";

export type Library = "numpy" | "pytorch";

/**
 * @param write its lines
 * @param imports further ones
 */
export function inBoth(
  write: (library: Library) => (string | false)[],
  imports: string[] = [],
): Code {
  const program = (library: Library) => {
    const body = write(library)
      .filter((line) => line !== false)
      .join("\n");
    const needed = [
      ...imports,
      body.includes("np.") && "import numpy as np",
      body.includes("sliding_") && "from numpy.lib.stride_tricks import sliding_window_view",
      body.includes("torch.") && "import torch",
      body.includes("F.") && "import torch.nn.functional as F",
    ];
    return `${needed.filter(Boolean).join("\n")}\n\n${body}\n`;
  };
  return { numpy: program("numpy"), pytorch: program("pytorch") };
}

export function array(library: Library, name: string, values: any[]) {
  const type = library === "numpy" ? "float" : "torch.float64";
  const start = `${name} = ${library === "numpy" ? "np.array" : "torch.tensor"}(`;
  return `${start}${written(values, start.length)}, dtype=${type})`;
}

/**
 * Lines that leave `windows`, whose last four axes are the output's place and the place within.
 * @param axes those of `x`
 */
export function windows(
  { before, after, span, stride, dilation }: Geometry,
  axes: number,
  fill = "",
) {
  const borders = [
    ...(axes > 2 ? ["(0, 0)"] : []),
    ...[0, 1].map((i) => `(${before[i]}, ${after[i]})`),
  ];
  const steps = [...stride, ...dilation];
  const slices = steps.map((n) => (n > 1 ? `::${n}` : ":")).join(", ");
  return [
    after.some(Boolean) &&
      `x = np.pad(x, [${borders.join(", ")}]${fill && ", constant_values="}${fill})`,
    `windows = sliding_window_view(x, (${span.join(", ")}), axis=(-2, -1))`,
    steps.some((n) => n > 1) && `windows = windows[..., ${slices}]`,
  ];
}

export const definition = (signature: string, lines: (string | false)[]) => [
  "",
  "",
  `def ${signature}:`,
  ...lines.map((line) => line && `    ${line}`),
  "",
  "",
];
