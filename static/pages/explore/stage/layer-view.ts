/** One layer on the page: its name, shape, maps, filters and legends. */

import { sizeOf } from "../../../common/arrays.ts";
import { aboutGrey, MIXED } from "../../../common/colours.ts";
import { contextOf, make, setText } from "../../../common/dom.ts";
import { _, brief, dimensions, toTenths, twoFigures } from "../../../common/text.ts";
import { colourKey, Legend, usualKey } from "../../../components/legend.ts";
import { setLiveNumber } from "../../../components/live-numbers.ts";
import type { Layer } from "../../../engine/engine.ts";
import { queriesOf } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import { displayIs } from "../../../state/switches.ts";
import type { ActivationCache } from "../activations.ts";
import { captionOf, hasLongNames } from "../captions.ts";
import type { Group } from "../folds.ts";
import { drawnWhole, isPairs, type VisibleLayer } from "../visible-layers.ts";
import type { Wiring } from "../wiring.ts";
import type { Block } from "./blocks.ts";
import type { Look } from "./look.ts";
import { Painter } from "./painter.ts";

export interface Actions {
  enlarge: (layer: Layer) => void;
  unhide: (layer: Layer) => void;
  fold: (group: Group, isFolded: boolean) => void;
  /** Brings that map into view. */
  turnTo: (layer: Layer, channel: number) => void;
}

/** From this many rem up, a cell has its value written in it. */
const NUMBERED = 1.75;

export class LayerView extends HTMLElement {
  /** Null while only its name and legend are shown. */
  block: Block | null = null;
  canvas = make("canvas", "");
  nameButton = make("button", "");
  visible: VisibleLayer;

  #classes;
  #normalisation;
  #source;
  #context = contextOf(this.canvas);
  #sentence = make("p", "sentence");
  #legend = new Legend("values", setLiveNumber);
  #weightLegend = new Legend("weights");
  #key = colourKey();
  #pager = make("span", "pager");
  #range = make("span", "");
  #style: (Look & { maps: Painter }) | null = null;
  /** The version of the kernels that were painted, and their channels. */
  #painted: unknown[] = [];
  /** The map whose scale the legend states, when each has its own. */
  #map = 0;

  constructor(layer: Layer, wiring: Wiring, activations: ActivationCache, actions: Actions) {
    super();
    this.visible = drawnWhole(layer);
    this.#classes = wiring.classes;
    this.#normalisation = wiring;
    this.#source = activations;
    this.dataset.layer = layer.name;
    this.nameButton.translate = false;
    this.nameButton.addEventListener("click", () => {
      const { fold } = this.visible;
      if (fold) actions.fold(fold, false);
      else actions.enlarge(layer);
    });
    const [earlier, later] = [_("Earlier maps"), _("Later maps")].map((words, i) => {
      const button = make("button", "", "‹›"[i]);
      button.title = button.ariaLabel = words;
      button.addEventListener("click", () => {
        const { channels, full } = this.visible;
        const wanted = i ? channels[0] + channels.length : Math.max(0, channels[0] - 1);
        actions.turnTo(layer, Math.min(wanted, full[0] - 1));
      });
      return button;
    });
    this.#pager.append(earlier, this.#range, later);
    if (layer.sources.length && isMaps(this.visible)) this.canvas.dataset.testid = "map";
    this.canvas.role = "img";
    this.canvas.ariaLabel = _("The values of %(name)s, as colours", { name: layer.name });
    const shape = make("span", "shape", dimensions(layer.shape), this.#pager);
    this.append(
      make("div", "heading", make("h2", "name", this.nameButton), shape),
      this.#sentence,
      make("div", "planes", this.canvas),
      this.#key,
      make("div", "legends", this.#weightLegend.element, this.#legend.element),
    );
  }

  get #activations() {
    return this.#source.of(this.visible);
  }

  /**
   * Sets all that takes room beside the canvas.
   * @param how whether its filters are
   *   to be drawn, and whether it explains the colours
   */
  label(
    visible: VisibleLayer,
    name: string,
    { isLarge, hasKernels, hasKey }: { isLarge: boolean; hasKernels: boolean; hasKey: boolean },
  ) {
    const { fold, whole, channels, shape, full, isPhoto } = visible;
    this.visible = visible;
    this.classList.toggle("large", isLarge);
    this.classList.toggle("folded", !!fold);
    setText(this.nameButton, name);
    this.nameButton.ariaExpanded = fold ? "false" : null;
    this.nameButton.title = fold
      ? _("Open the %(count)s layers of %(name)s", { count: fold.members.length, name: fold.id })
      : _("Show %(name)s large", { name: whole.name });
    setText(this.#sentence, captionOf(visible));
    this.#weightLegend.element.hidden = !hasKernels;
    this.#key.hidden = !hasKey;
    this.classList.toggle("partial", shape[0] < full[0]);
    this.classList.toggle("photo", !!isPhoto);
    this.#showLegend(this.#activations.limits(visible));
    this.#pager.hidden = !isLarge || shape[0] === full[0] || isPairs(visible);
    setText(this.#range, `${channels[0]}–${channels.at(-1)}`);
  }

  /** Sizes the canvas, and paints all that does not change with the input. */
  arrange(block: Block | null, look: Look) {
    this.block = block;
    const context = this.#context;
    const { width, height } = block ?? { width: 0, height: 0 };
    Object.assign(this.canvas, { width, height });
    this.canvas.style.width = `${width / devicePixelRatio}px`;
    this.canvas.style.height = `${height / devicePixelRatio}px`;
    this.#style = block && { ...look, maps: new Painter(block.maps) };
    this.#style?.maps.outline(context, look.line);
    this.#painted = [];
    context.textBaseline = "middle";
    if (block?.labels === "classes") this.#nameClasses(block, look);
    this.show();
  }

  explain(channel: number) {
    const map = this.visible.channels.indexOf(channel);
    if (map === this.#map) return;
    this.#map = map;
    this.#showLegend(this.#activations.limits(this.visible));
  }

  show() {
    if (this.hidden) return;
    const values = this.#activations.values(this.visible);
    const limits = this.#activations.limits(this.visible);
    this.canvas.classList.toggle("waiting", !values);
    this.#showLegend(limits);
    const words = this.#source.derived?.key ?? usualKey();
    [...this.#key.children].forEach((hue, i) => {
      setText(hue, words[i]);
    });
    if (!this.#style || !this.block) return;
    const due = [
      this.#activations.kernels.version,
      this.block.kernels.length && String(this.visible.channels),
    ];
    if (
      due.some((part, i) => part !== this.#painted[i]) &&
      this.#paintKernels(this.block, this.#style)
    )
      this.#painted = due;
    if (!values) return;
    const { maps, rem } = this.#style;
    if (this.visible.isPhoto) maps.mix(values, this.#normalisation);
    else maps.colour(values, this.#activations.scale(this.visible), limits);
    maps.paint(this.#context);
    this.#source.mark(this);
    const { labels, maps: planes } = this.block;
    if (labels === "maps") this.#numberMaps(this.block, limits, this.#style);
    if (labels === "classes" || values.length === 1 || planes[0].cell >= NUMBERED * rem) {
      this.#writeValues(this.block, values, limits, this.#style);
    }
  }

  /** @returns false if the weights have not come */
  #paintKernels(
    { kernels: planes, filters = this.visible.channels, colours }: Block,
    look: Look,
  ): boolean {
    const { signed, kernels: weights } = this.#activations;
    if (!planes.length || !weights.from(this.visible, filters[0])) return false;
    const run = sizeOf(this.visible.weight_shape?.slice(1) ?? []);
    const values = new Float32Array(filters.length * run);
    for (const [i, filter] of filters.entries())
      values.set(weights.from(this.visible, filter)?.subarray(0, run) ?? [], i * run);
    const limit = colours ? weights.colourLimit(this.visible) : weights.limit(this.visible);
    const kernels = new Painter(planes);
    kernels.outline(this.#context, look.line);
    // In a filter's colours, zero is middle grey.
    if (colours) kernels.mix(values, aboutGrey(limit, this.#normalisation));
    else kernels.colour(values, signed, [limit]);
    kernels.paint(this.#context);
    this.#weightLegend.show(colours ? MIXED : signed, limit, colours ? _("RGB") : _("filters"));
    return true;
  }

  #showLegend(limits: number[]) {
    const { channels, shape, whole } = this.visible;
    const shown = limits[this.#map] ? this.#map : 0;
    let title = this.#weightLegend.element.hidden ? "" : _("maps");
    // In the overview this spares the heading a line, which the maps get.
    if (displayIs("across") && !this.classList.contains("large")) title = dimensions(whole.shape);
    if (!whole.sources.length && shape[0] === 3)
      title = this.#normalisation.bgr ? _("B, G, R") : _("R, G, B");
    title = partTitle(this.visible) ?? title;
    if (limits.length > 1) title = _("map %(index)s", { index: channels[shown] });
    this.#legend.element.classList.toggle("varies", limits.length > 1);
    // Without a block it is below the 3D view, which is always dark.
    const scale = this.#activations.scale(this.visible, this.block ? undefined : true);
    this.#legend.show(scale, limits[shown], title);
  }

  #writeValues(
    { maps, labels }: Block,
    values: Float32Array,
    limits: number[],
    { rem, font }: { rem: number; font: string },
  ) {
    const context = this.#context;
    const scale = this.#activations.scale(this.visible);
    const classFormat = this.visible.fixed_scale ? toHundredths : toTenths;
    const usual = labels === "classes" ? classFormat : brief;
    const format = this.#activations === this.#source ? usual : anySize;
    context.font = `${Math.round(Math.min(0.35 * maps[0].cell, 1.1 * rem))}px ${font}`;
    context.textAlign = "center";
    for (const { index, x, y, rows, columns, cell } of maps) {
      values.subarray(index * rows * columns, (index + 1) * rows * columns).forEach((value, i) => {
        const [across, down] = [(i % columns) + 0.5, Math.floor(i / columns) + 0.5];
        context.fillStyle = scale.textOn(value / (limits[index] ?? limits[0]));
        context.fillText(format(value), x + across * cell, y + down * cell, cell - 3);
      });
    }
  }

  #numberMaps(
    { maps }: Block,
    limits: number[],
    { rem, font, muted }: { rem: number; font: string; muted: string },
  ) {
    if (maps.length === 1) return;
    const context = this.#context;
    context.font = `${0.75 * rem}px ${font}`;
    context.fillStyle = muted;
    context.textAlign = "left";
    const sign = this.#activations.scale(this.visible).signed ? "±" : "0–";
    for (const { index, x, y, columns, cell } of maps) {
      const width = columns * cell;
      const range = limits.length > 1 && width > 3.5 * rem ? sign + twoFigures(limits[index]) : "";
      context.clearRect(x, y - Math.floor(rem), width, Math.floor(rem) - 1);
      const { channels, whole } = this.visible;
      const name = String(Math.floor(channels[index] / queriesOf(whole)));
      context.fillText(range ? `${name} · ${range}` : name, x, y - rem / 2, width);
    }
  }

  #nameClasses(
    { maps, upright }: Block,
    { rem, font, text }: { rem: number; font: string; text: string },
  ) {
    const context = this.#context;
    context.textAlign = upright ? "right" : "center";
    context.font = `600 ${(hasLongNames(this.#classes) ? 0.7 : 0.8125) * rem}px ${font}`;
    context.fillStyle = text;
    for (const { index, x, y, cell } of maps) {
      const [left, top] = upright ? [x - rem / 4, y + cell / 2] : [x + cell / 2, y / 2];
      const name = this.#classes[index].replace(/^(.{12}).{2,}$/su, "$1…");
      context.fillText(name, left, top, upright ? left : cell);
    }
  }
}

customElements.define("layer-view", LayerView);

/** Which of its maps a layer shows, if not all. */
function partTitle(visible: VisibleLayer) {
  const { shape, full, among, base } = visible;
  const counts = { count: shape[0], all: full[0] / queriesOf(visible.whole) };
  if (isPairs(visible)) return _("heads: %(count)s of %(all)s", counts);
  if (among || base) return _("top %(count)s added", counts);
  if (among === 0) return _("top %(count)s of %(all)s", counts);
  return shape[0] < full[0] ? _("%(count)s of %(all)s", counts) : undefined;
}

/** As in the readout, rounding does not make a probability 1. */
const toHundredths = (value: number) => (value >= 0.995 && value <= 1 ? ">.99" : value.toFixed(2));

const anySize = (value: number) =>
  value && Math.abs(value) < 0.005 ? value.toExponential(0).replaceAll("-", "−") : brief(value);
