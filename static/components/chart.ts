/** A line chart in SVG, drawn at the size that it has on the page. */

import { signal } from "@preact/signals-core";
import { html, svg } from "lit";
import { Directive, directive } from "lit/directive.js";
import { ref } from "lit/directives/ref.js";
import { largest, sum, upTo } from "../common/arrays.ts";
import { find, watchSize } from "../common/dom.ts";
import { counted } from "../common/text.ts";
import { follow, mount, styles } from "./view.ts";

/** Each run is a faint line, under a strong one for their mean. */
export type Series = {
  name: string;
  colour?: number;
  /** In place of a colour: 0 for a network's first layer, and 1 for its last. */
  depth?: number;
  isDashed?: boolean;
  isFaint?: boolean;
  isUnlisted?: boolean;
  xs: number[];
  runs: number[][];
};
/** The axis runs from its first tick to its last. */
export type Axis = {
  title: string;
  ticks: number[];
  format: (value: number) => string;
  isLog?: boolean;
};
/** `band` shades a range of x, `cursor` marks one x, and `marker` rings a point. */
export type Plot = {
  x: Axis;
  y: Axis;
  series: Series[];
  band?: number[];
  cursor?: number;
  marker?: number[];
};

const MOST_DOTS = 13;

/** In pixels. */
type Size = { width: number; height: number; em: number };

/** The drawing and its key, for an element of the class `chart`. `about` is for a screen reader. */
export const chart = directive(
  class extends Directive {
    #size = signal<Size | null>(null);
    #measure = (element?: Element) =>
      element &&
      watchSize(element, () => {
        const em = Number.parseFloat(getComputedStyle(element).fontSize);
        this.#size.value = { width: element.clientWidth, height: element.clientHeight, em };
      });

    render(plot: Plot | null, about: string) {
      const listed = plot?.series.filter(({ isUnlisted }) => !isUnlisted) ?? [];
      const key = listed.map((series) => html`<li class=${styleOf(series)}>${series.name}</li>`);
      return html`
        <svg role="img" aria-label=${about} ${ref(this.#measure)}>
          ${follow(() => plot && this.#size.value && drawing(plot, this.#size.value))}
        </svg>
        <ul class="key">${key.length > 1 ? key : null}</ul>`;
    }
  },
);

/** For a figure of a page's template, which has the caption. */
export function mountChart(selector: string, plot: () => Plot | null) {
  const about = find(`${selector} figcaption`, HTMLElement).textContent.trim();
  mount(find(selector, HTMLElement), () => html`${chart(plot(), about)}`);
}

function drawing({ x, y, series, band, cursor, marker }: Plot, { width, height, em }: Size) {
  const left = 3.8 * em;
  const right = width - 1.8 * em;
  const top = (y.title ? 2.2 : 0.6) * em;
  const bottom = height - 3 * em;
  if (right <= left) return null;
  const across = scaleOf(x, left, right);
  const up = scaleOf(y, bottom, top);
  const every = Math.ceil((x.ticks.length * 3.6 * em) / (right - left));
  const rules = y.ticks.map(
    (at) => svg`<path class="rule" d="M${left} ${up(at)}H${right}" />
      <text class="end" x=${left - 0.4 * em} y=${up(at) + 0.35 * em}>${y.format(at)}</text>`,
  );
  const numbers = x.ticks
    .filter((_at, i) => i % every === 0)
    .map(
      (at) =>
        svg`<text class="middle" x=${across(at)} y=${bottom + 1.3 * em}>${x.format(at)}</text>`,
    );
  const curves = series.map((one) => {
    const { name, xs, runs } = one;
    const means = xs.map((_at, i) => meanOf(runs, i, y));
    const line = (ys: number[], className: string) =>
      svg`<polyline class=${className} points=${xs.map((at, i) => [across(at), up(ys[i])]).join(" ")} />`;
    const dots = (xs.length <= MOST_DOTS ? xs : []).map(
      (at, i) => svg`<circle cx=${across(at)} cy=${up(means[i])} r=${0.25 * em}>
        <title>${name} · ${x.format(at)} · ${y.format(means[i])}</title>
      </circle>`,
    );
    const faint = runs.length > 1 ? runs.map((run) => line(run, "run")) : null;
    return svg`<g class=${styleOf(one)} ${styles({ "--depth": one.depth })}>${faint}${line(means, "mean")}${dots}</g>`;
  });
  return svg`
    ${band && svg`<path class="band" d="M${across(band[0])} ${top}H${across(band[1])}V${bottom}H${across(band[0])}" />`}
    <text x="0" y=${em}>${y.title}</text>
    <text class="middle" x=${(left + right) / 2} y=${height - 0.3 * em}>${x.title}</text>
    ${rules}${numbers}
    ${cursor === undefined ? null : svg`<path class="cursor-line" d="M${across(cursor)} ${top}V${bottom}" />`}
    ${curves}
    ${marker && svg`<circle class="marker" cx=${across(marker[0])} cy=${up(marker[1])} r=${0.6 * em} />`}`;
}

/** From zero, in so many equal steps. */
export const evenAxis = (title: string, end: number, steps: number, format = counted): Axis => ({
  title,
  ticks: upTo(steps + 1).map((i) => (i * end) / steps),
  format,
});

/** From zero, in round steps, to `most` or a little beyond. */
export function roundAxis(title: string, most: number, format = counted): Axis {
  const unit = 10 ** Math.floor(Math.log10(most / 5));
  const step = unit * ([1, 2, 5].find((one) => 5 * one * unit >= most) ?? 10);
  const count = Math.ceil(most / step);
  return evenAxis(title, count * step, count, format);
}

/** One run, without the points where it has no value. */
export function seriesOf(name: string, xs: number[], ys: (number | null)[]): Series {
  return { name, xs: xs.filter((_x, i) => ys[i] !== null), runs: [ys.filter((y) => y !== null)] };
}

/** A logarithmic axis of whole powers of ten that holds all of `values`. */
export function powersAxis(title: string, values: number[]): Axis {
  const positive = values.filter((value) => value > 0);
  const powers = (positive.length ? positive : [1]).map(Math.log10);
  const low = Math.floor(powers.reduce((one, other) => Math.min(one, other)));
  const high = Math.ceil(largest(powers));
  const step = Math.max(1, Math.ceil((high - low) / 6));
  const count = Math.max(1, Math.ceil((high - low) / step));
  const ticks = upTo(count + 1).map((i) => 10 ** (high - (count - i) * step));
  return { title, ticks, isLog: true, format: asPower };
}

function asPower(value: number) {
  const rounded = Number(value.toPrecision(2));
  return rounded < 0.001 ? rounded.toExponential().replace("-", "−") : String(rounded);
}

/** Geometric on a logarithmic axis, where it then lies amid the runs. */
function meanOf(runs: number[][], i: number, { isLog }: Axis) {
  const mean = sum(runs.map((run) => (isLog ? Math.log(run[i]) : run[i]))) / runs.length;
  return isLog ? Math.exp(mean) : mean;
}

/** A value beyond the axis is drawn at its end. */
function scaleOf({ ticks, isLog }: Axis, from: number, to: number): (value: number) => number {
  const bend = isLog ? Math.log : Number;
  const low = bend(ticks[0]);
  const high = bend(ticks[ticks.length - 1]);
  return (value) =>
    from + (to - from) * Math.min(1, Math.max(0, (bend(value) - low) / (high - low)));
}

function styleOf({ colour, depth, isDashed, isFaint }: Series) {
  const hue = depth === undefined ? `series-${colour}` : "by-depth";
  return ["series", hue, isDashed && "dashed", isFaint && "faint"].filter(Boolean).join(" ");
}
