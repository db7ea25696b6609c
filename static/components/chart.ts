/** A line chart in SVG, drawn at the size that it has on the page. */

import { upTo } from "../common/arrays.ts";
import { make, shape, watchSize } from "../common/dom.ts";

/** Each run is a faint line, under a strong one for their mean. */
export type Series = {
  name: string;
  colour: number;
  isDashed?: boolean;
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
/** `band` shades a range of x, and `marker` rings a point. */
export type Plot = { x: Axis; y: Axis; series: Series[]; band?: number[]; marker?: number[] };

const MOST_DOTS = 13;

export class Chart {
  #svg = shape("svg", { role: "img" });
  #key = make("ul", "key");
  #plot: Plot | null = null;

  /** @param about what the chart shows; by default, the caption of the figure that it is in */
  constructor(
    element: HTMLElement,
    about: string = element.closest("figure")?.querySelector("figcaption")?.textContent ?? "",
  ) {
    this.#svg.ariaLabel = about.trim();
    element.append(this.#svg, this.#key);
    watchSize(this.#svg, () => this.#draw());
  }

  show(plot: Plot) {
    this.#plot = plot;
    const entries = plot.series
      .filter(({ isUnlisted }) => !isUnlisted)
      .map((series) => make("li", styleOf(series), series.name));
    this.#key.replaceChildren(...(entries.length > 1 ? entries : []));
    this.#draw();
  }

  #draw() {
    if (!this.#plot) return;
    const { x, y, series, band, marker } = this.#plot;
    const { clientWidth: width, clientHeight: height } = this.#svg;
    const em = Number.parseFloat(getComputedStyle(this.#svg).fontSize);
    const [left, right, top, bottom] = [3.8 * em, width - 1.8 * em, 2.2 * em, height - 3 * em];
    if (right <= left) return;
    const [across, up] = [scaleOf(x, left, right), scaleOf(y, bottom, top)];
    const line = (xs: number[], ys: number[], className: string): Element =>
      shape("polyline", {
        class: className,
        points: xs.map((at, i) => [across(at), up(ys[i])]).join(" "),
      });
    const every = Math.ceil((x.ticks.length * 3.6 * em) / (right - left));
    const parts = [
      ...(band
        ? [
            shape("rect", {
              class: "band",
              x: across(band[0]),
              y: top,
              width: across(band[1]) - across(band[0]),
              height: bottom - top,
            }),
          ]
        : []),
      shape("text", { x: 0, y: em }, y.title),
      shape("text", { class: "middle", x: (left + right) / 2, y: height - 0.3 * em }, x.title),
      ...y.ticks.flatMap((at) => [
        shape("path", { class: "rule", d: `M${left} ${up(at)}H${right}` }),
        shape("text", { class: "end", x: left - 0.4 * em, y: up(at) + 0.35 * em }, y.format(at)),
      ]),
      ...x.ticks
        .filter((_at, i) => i % every === 0)
        .map((at) =>
          shape("text", { class: "middle", x: across(at), y: bottom + 1.3 * em }, x.format(at)),
        ),
      ...series.map((one) => {
        const { name, xs, runs } = one;
        const means = xs.map((_at, i) =>
          meanOf(
            runs.map((run) => run[i]),
            y,
          ),
        );
        const dots = (xs.length <= MOST_DOTS ? xs : []).map((at, i) =>
          shape(
            "circle",
            { cx: across(at), cy: up(means[i]), r: 0.25 * em },
            shape("title", {}, `${name} · ${x.format(at)} · ${y.format(means[i])}`),
          ),
        );
        const faint = runs.length > 1 ? runs.map((run) => line(xs, run, "run")) : [];
        return shape("g", { class: styleOf(one) }, ...faint, line(xs, means, "mean"), ...dots);
      }),
      ...(marker
        ? [
            shape("circle", {
              class: "marker",
              cx: across(marker[0]),
              cy: up(marker[1]),
              r: 0.6 * em,
            }),
          ]
        : []),
    ];
    this.#svg.replaceChildren(...parts);
  }
}

/** A logarithmic axis of whole powers of ten that holds all of `values`. */
export function powersAxis(title: string, values: number[]): Axis {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  const [low, high] = [Math.floor(Math.min(...powers)), Math.ceil(Math.max(...powers))];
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
function meanOf(values: number[], { isLog }: Axis) {
  const mean = values.reduce((total, v) => total + (isLog ? Math.log(v) : v), 0) / values.length;
  return isLog ? Math.exp(mean) : mean;
}

/** A value beyond the axis is drawn at its end. */
function scaleOf({ ticks, isLog }: Axis, from: number, to: number): (value: number) => number {
  const bend = isLog ? Math.log : Number;
  const [low, high] = [bend(ticks[0]), bend(ticks[ticks.length - 1])];
  return (value) =>
    from + (to - from) * Math.min(1, Math.max(0, (bend(value) - low) / (high - low)));
}

const styleOf = ({ colour, isDashed }: Series) =>
  `series series-${colour}${isDashed ? " dashed" : ""}`;
