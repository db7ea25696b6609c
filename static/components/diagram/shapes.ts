/** Two ways to draw a part: as a volume to scale with its costs, and as a box of a block's figure. */

import { nothing, svg, type TemplateResult } from "lit";
import { clamp, upTo } from "../../common/arrays.ts";
import { contextOf } from "../../common/dom.ts";
import { wholeShare } from "../../common/text.ts";
import { shapeAsMaps } from "../../engine/maps.ts";
import { follow } from "../view.ts";
import type { Node, Size } from "./layout.ts";
import type { Part } from "./types.ts";
import {
  COSTS,
  costOf,
  detailsOf,
  nameOf,
  nameOfLayer,
  shapeLines,
  typical,
  windowsOf,
} from "./words.ts";

/** It draws about (0, 0), the middle of its wire. */
export type Style = { sizeOf: (part: Part) => Size; draw: (node: Node) => TemplateResult };
type Line = [text: string, className: string];

/** In the drawing's own pixels. */
const FONT = 11;
const LINE = 13;
const BARS = 40;
const THIN_BAR = 3;
/** With more parts than this, a shape takes two lines. */
const MOST_WIDE = 10;
const LARGEST = { side: 104, depth: 34 };
/** A volume's face is seen at an angle: so wide, and rising so far, for each pixel of its side. */
const FACE = 0.52;
const RISE = 0.24;
/** How many skips are drawn over a block's volume. */
const ARCS: Partial<Record<Part["type"], number>> = { residual: 1, transformer: 1, dense: 3 };

let measuring: CanvasRenderingContext2D | undefined;

function widthOf(lines: Line[]) {
  measuring ??= contextOf(document.createElement("canvas"));
  const ruler = measuring;
  const { fontFamily } = getComputedStyle(document.body);
  const widths = lines.map(([text, className]) => {
    const weight = className === "name" ? 600 : 400;
    ruler.font = `${weight} ${className === "small" ? FONT - 1 : FONT}px ${fontFamily}`;
    return ruler.measureText(text).width;
  });
  return Math.max(0, ...widths);
}

const written = (lines: Line[], top: number) =>
  lines.map(([text, className], i) =>
    text ? svg`<text class=${className} y=${top + (i + 0.78) * LINE}>${text}</text>` : null,
  );

const as = (texts: string[], className = ""): Line[] => texts.map((text) => [text, className]);

/** Sides and depths go with the square roots of the true ones, or else most would be specks. */
function measurerFor(parts: Part[]) {
  const maps = parts.map(({ output }) => shapeAsMaps(output)).filter((own) => own.length === 3);
  const longest = Math.max(1, ...maps.flatMap((own) => own.slice(1)));
  const deepest = Math.max(1, ...maps.map(([channels]) => channels));
  const perSide = Math.min(16, LARGEST.side / Math.sqrt(longest));
  const perDepth = Math.min(3, LARGEST.depth / Math.sqrt(deepest));
  return (part: Part) => {
    const [channels, rows, columns, ...more] = shapeAsMaps(part.output);
    const isList = columns === undefined || more.length > 0;
    const height = isList
      ? clamp(2 * Math.sqrt(channels), 12, LARGEST.side)
      : perSide * Math.sqrt(rows);
    const side = isList ? 0 : perSide * Math.sqrt(columns);
    const depth = isList ? 8 : Math.max(2, perDepth * Math.sqrt(channels));
    const face = FACE * side;
    const rise = RISE * side;
    const arcs = ARCS[typical(part).type] ?? 0;
    return { height, depth, face, rise, arcs, half: (height + rise) / 2, span: depth + face };
  };
}

type Volume = ReturnType<ReturnType<typeof measurerFor>>;

/** Gives a part's shares of what all the parts cost. */
function sharesIn(parts: Part[]) {
  const total = costOf({ layers: parts.flatMap(({ layers }) => layers) });
  return (part: Part) => COSTS.map((cost) => costOf(part)[cost] / total[cost] || 0);
}

/** @param faceOf gives the address of a picture for a layer's volume; it may read signals */
export function volumes(parts: Part[], faceOf: (name: string) => string | undefined): Style {
  const measure = measurerFor(parts);
  const sharesOf = sharesIn(parts);
  const lines = parts.length > MOST_WIDE ? 2 : 1;
  const most = Math.max(0.01, ...parts.flatMap(sharesOf));
  const floor = Math.max(...parts.map((part) => measure(part).half)) + 4;
  const ground = floor + (4 + lines) * LINE + BARS;
  return {
    sizeOf(part) {
      const { half, span, arcs } = measure(part);
      const width = Math.max(span + (arcs ? 14 : 0), widthOf(linesBelow(part, lines)), 42);
      const above = half + (arcs ? 6 + 4 * arcs : 2) + (countOf(part) ? 20 : 0);
      return { width, above, below: ground + 1, inset: (width - span) / 2 + 0.01 };
    },
    draw: ({ part, above }) => svg`
      ${bodyOf(part, measure(part), () => faceOf(part.output.name))}
      ${skipsOver(measure(part))}
      ${countOf(part) ? svg`<text class="count" y=${14 - above}>×${countOf(part)}</text>` : null}
      ${written(linesBelow(part, lines), floor)}
      ${sharesOf(part).some(Boolean) ? svg`<path class="ground" d="M-21 ${ground}h42" />` : null}
      ${sharesOf(part).map((share, i) => costBar(i, share, (BARS * share) / most, ground))}`,
  };
}

function linesBelow(part: Part, ofShape: number) {
  const details = detailsOf(part);
  const half = Math.ceil(details.length / 2);
  const two = [details.slice(0, half).join(" "), details.slice(half).join(" ")];
  const shape = shapeLines(part, ofShape);
  return [...as([nameOf(part)], "name"), ...as(two, "small"), ...as(shape, "muted")];
}

/** How many times it is repeated, or how many layers a dense block has. */
const countOf = ({ type, inner = [] }: Part) =>
  ["repeat", "dense"].includes(type)
    ? inner.filter(({ main }) => type === "repeat" || main.kind !== "concat").length
    : 0;

function bodyOf(part: Part, volume: Volume, picture: () => string | undefined) {
  const { height, depth, face, rise, half, span } = volume;
  const left = -span / 2;
  const top = rise - half;
  // Branches show as slices of the volume.
  const { type, inner } = typical(part);
  const count = type === "branches" ? (inner?.at(-1)?.sources.length ?? 1) : 1;
  const thick = depth / count;
  const outline = `v${height}h${thick}v${-height}l${face} ${-rise}h${-thick}zh${thick}`;
  const slices = upTo(count).map(
    (i) =>
      svg`<path class=${i % 2 ? "body other" : "body"} d="M${left + i * thick} ${top}${outline}" />`,
  );
  if (!face) return slices;
  const sheet = `matrix(${face} ${-rise} 0 ${height} ${left + depth} ${top})`;
  return svg`
    ${slices}
    <image width="1" height="1" preserveAspectRatio="none" transform=${sheet}
      href=${follow(() => picture() ?? nothing)} />
    <rect class="face" width="1" height="1" transform=${sheet} />`;
}

const skipsOver = ({ arcs, half, span }: Volume) =>
  upTo(arcs).map((i) => {
    const x = span / 2 + 6 - 2 * i;
    const y = -half - 4 * (arcs - i);
    const d = `M${-x} 0V${y + 6}q0 -6 6 -6H${x - 6}q6 0 6 6V-3m-3 -4l3 4l3 -4`;
    return svg`<path class="skip rail-${i}" d=${d} />`;
  });

/** @param place 0 for the parameters, and 1 for the multiply-adds */
function costBar(place: number, share: number, height: number, ground: number) {
  const x = 22 * place - 11;
  const label = svg`<text class="tiny" x=${x} y=${ground - height - 3}>${wholeShare(share)}</text>`;
  return svg`
    <rect class="cost-${place}" x=${x - 8} y=${ground - height} width="16" height=${height} />
    ${share >= 0.005 ? label : null}`;
}

function linesInBox(part: Part, isBrief: boolean): Line[] {
  const { type, main, layers, sources } = part;
  const [channels] = shapeAsMaps(part.output);
  if (!sources.length)
    return [
      ...as([nameOfLayer({ ...main, kind: "input" })], "name"),
      ...as(shapeLines(part, 1), "muted"),
    ];
  if (type === "chain") return [...as(windowsOf(part), "name"), ...as([String(channels)], "muted")];
  if (type !== "step") return [...as([nameOf(part)], "name"), ...as(windowsOf(part), "small")];
  const [size, ...stride] = windowsOf(part);
  const place = layers.indexOf(main);
  const [before, after] = [layers.slice(0, place), layers.slice(place + 1)].map((own) =>
    own.length && !isBrief ? as([own.map(nameOfLayer).join(", ")], "small") : [],
  );
  const counts = main.kind === "conv" || main.kind === "linear" ? [String(channels)] : [];
  return [
    ...before,
    ...as([size ? `${size} ${nameOf(part)}` : nameOf(part)], "name"),
    ...as([[...counts, ...stride].join(", ")].filter(Boolean)),
    ...after,
  ];
}

const symbolOf = ({ type, main, sources }: Part) =>
  type === "step" && sources.length > 1 && ["add", "multiply", "concat"].includes(main.kind)
    ? main.kind
    : "";

const barOf = (part: Part) => `${nameOf(part)} ${part.output.shape[0]}`;

const belowSign = ({ layers }: Part) =>
  as([layers.slice(1).map(nameOfLayer).join(", ")].filter(Boolean), "small");

/** Brief boxes leave out the norms and ReLUs. Along its foot, a box has its shares of the costs. */
export function boxes(block: Part, isBrief: boolean): Style {
  const { inner = [] } = block;
  const sharesOf = sharesIn(inner);
  const most = Math.max(0.01, ...inner.flatMap(sharesOf));
  // The entry is a layer from outside the block.
  const barsOf = (part: Part) => (part.sources.length ? sharesOf(part) : []);
  const footOf = (part: Part) => (barsOf(part).some(Boolean) ? COSTS.length * THIN_BAR + 1 : 0);
  return {
    sizeOf(part) {
      const symbol = symbolOf(part);
      const lines = linesInBox(part, isBrief);
      if (symbol === "concat") {
        const half = widthOf(as([barOf(part)], "small")) / 2 + 6;
        return { width: 16, above: half, below: half };
      }
      if (symbol) return { width: 22, above: 11, below: 11 + LINE * belowSign(part).length + 2 };
      const half = Math.max(15, (LINE * lines.length + footOf(part)) / 2 + 4);
      return { width: widthOf(lines) + 12, above: half, below: half };
    },
    draw({ part, width, above, below }) {
      const symbol = symbolOf(part);
      const box = svg`<rect class="body" x=${-width / 2} y=${-above} rx="5"
        width=${width} height=${above + below} />`;
      if (symbol === "concat")
        return svg`${box}<text class="small" transform="rotate(-90)" y="3.5">${barOf(part)}</text>`;
      if (symbol)
        return svg`
          <circle class="body" r="11" />
          <path class="sign" d=${symbol === "add" ? "M-6 0h12M0 -6v12" : "M-4 -4l8 8M4 -4l-8 8"} />
          ${written(belowSign(part), 12)}`;
      const lines = linesInBox(part, isBrief);
      const foot = footOf(part);
      const bars = barsOf(part).map(
        (share, i) => svg`<rect class="cost-${i}" x=${5 - width / 2} height=${THIN_BAR - 0.5}
          y=${below - foot - 2 + i * THIN_BAR} width=${((width - 10) * share) / most} />`,
      );
      return svg`${box}${written(lines, (-LINE * lines.length - foot) / 2)}${bars}`;
    },
  };
}
