/** Pieces of the NumPy and PyTorch programs that the page offers to copy. */

import { written } from "../nested.js";

/** @import {Geometry} from "../solve.js" */
/** @import {Code} from "../types.js" */

/** @typedef {"numpy" | "pytorch"} Library */

/**
 * @param {(library: Library) => (string | false)[]} write its lines
 * @param {string[]} [imports] further ones
 * @returns {Code}
 */
export function inBoth(write, imports = []) {
  /** @param {Library} library */
  const program = (library) => {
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

/**
 * @param {Library} library
 * @param {string} name
 * @param {any[]} values
 */
export function array(library, name, values) {
  const [opening, type] =
    library === "numpy" ? ["np.array(", "float"] : ["torch.tensor(", "torch.float64"];
  const start = `${name} = ${opening}`;
  return `${start}${written(values, start.length)}, dtype=${type})`;
}

/** @param {number[]} pair */
export const size = ([rows, columns]) => (rows === columns ? `${rows}` : `(${rows}, ${columns})`);

/**
 * Lines that leave `windows`, whose last four axes are the output's place and the place within.
 * @param {Geometry} geometry
 * @param {number} axes those of `x`
 * @param {string} [fill]
 */
export function windows({ before, after, span, stride, dilation }, axes, fill = "") {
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

/**
 * @param {string} signature
 * @param {(string | false)[]} lines
 */
export const definition = (signature, lines) => [
  "",
  "",
  `def ${signature}:`,
  ...lines.map((line) => line && `    ${line}`),
  "",
  "",
];

/** @param {Record<string, string | false>} given */
export const keywords = (given) =>
  Object.entries(given)
    .map(([name, text]) => (text ? `, ${name}=${text}` : ""))
    .join("");
