/** One layer on the page: its name, shape, maps, filters and legends. */

import { html, nothing, render } from "lit";
import { sizeOf } from "../../../common/arrays.ts";
import { aboutGrey, MIXED } from "../../../common/colours.ts";
import { contextOf } from "../../../common/dom.ts";
import { isEqual } from "../../../common/equal.ts";
import { _, brief, dimensions, toTenths, twoFigures } from "../../../common/text.ts";
import { beyond, legend } from "../../../components/legend.ts";
import { showLive } from "../../../components/live-numbers.ts";
import type { Shade } from "../../../components/paint.ts";
import type { Layer } from "../../../engine/engine.ts";
import { queriesOf } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import { displayIs } from "../../../state/switches.ts";
import { captionOf } from "../captions.ts";
import type { Group } from "../folds.ts";
import { drawnWhole, isPairs, type VisibleLayer } from "../visible-layers.ts";
import type { Block } from "./blocks.ts";
import type { CanvasStyle } from "./canvas-style.ts";
import { Painter } from "./painter.ts";
import type { StageParts } from "./types.ts";

export interface Actions {
  enlarge: (layer: Layer) => void;
  unhide: (name: string) => void;
  fold: (group: Group, isFolded: boolean) => void;
  /** Draws over a layer's maps, once they are painted. */
  mark: (view: LayerView) => void;
}

/** All that takes room beside the canvas. */
interface Labels {
  name: string;
  isLarge?: boolean;
  /** Whether its filters are drawn. */
  hasKernels?: boolean;
  /** Whether it has its shape, sentence and legends. */
  isDetailed?: boolean;
}

/** From this many rem up, a cell has its value written in it. */
const NUMBERED = 1.75;

export class LayerView extends HTMLElement {
  /** Null while it is not drawn. */
  block: Block | null = null;
  canvas = document.createElement("canvas");
  visible: VisibleLayer;

  #parts;
  #actions;
  #labels: Labels = { name: "" };
  #drawing: { style: CanvasStyle; maps: Painter } | null = null;
  /** The version of the kernels that were painted, and their channels. */
  #painted: { version?: object; channels?: string } = {};
  #kernelShade: Shade | null = null;
  #legend: (Shade & { title: string; varies: boolean }) | null = null;
  /** The map whose scale the legend states, when each has its own. */
  #map = 0;

  constructor(layer: Layer, parts: StageParts, actions: Actions) {
    super();
    this.visible = drawnWhole(layer);
    this.#parts = parts;
    this.#actions = actions;
    this.dataset.layer = layer.name;
    this.classList.toggle("last", layer === parts.wiring.layers.at(-1));
    if (layer.sources.length && isMaps(this.visible)) this.canvas.dataset.testid = "map";
    this.canvas.role = "img";
    this.canvas.ariaLabel = _("The values of %(name)s, as colours", { name: layer.name });
    this.#render();
  }

  get nameButton() {
    return this.querySelector<HTMLElement>(".name button");
  }

  get #activations() {
    return this.#parts.activations.of(this.visible);
  }

  label(visible: VisibleLayer, labels: Labels) {
    this.visible = visible;
    this.#labels = labels;
    this.classList.toggle("large", !!labels.isLarge);
    this.classList.toggle("folded", !!visible.fold);
    this.classList.toggle("partial", visible.shape[0] < visible.full[0]);
    this.classList.toggle("list", !isMaps(visible));
    this.classList.toggle("photo", !!visible.isPhoto);
    this.#kernelShade = labels.hasKernels ? (this.#kernelShade ?? this.#shadeOfKernels()) : null;
    this.#legend = this.#legendFor(this.#activations.limits(visible));
    this.#render();
  }

  /** Sizes the canvas, and paints all that does not change with the input. */
  arrange(block: Block | null, style: CanvasStyle) {
    const { canvas } = this;
    this.block = block;
    canvas.width = block?.width ?? 0;
    canvas.height = block?.height ?? 0;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    canvas.style.height = `${canvas.height / devicePixelRatio}px`;
    const dots = block?.dots ? sizeOf(this.visible.shape) : 0;
    const maps = block && new Painter(contextOf(canvas), block.maps, style, dots);
    this.#drawing = maps && { style, maps };
    this.#painted = {};
    if (block?.labels === "classes")
      this.#drawing?.maps.nameClasses(this.#parts.wiring.classes, block.upright);
    this.show();
  }

  /** Has the legend state this map's scale. */
  explain(channel: number) {
    const map = this.visible.channels.indexOf(channel);
    if (map === this.#map) return;
    this.#map = map;
    this.#followLegend(this.#activations.limits(this.visible));
  }

  /** Paints the newest values. This runs at every move of the pen. */
  show() {
    if (this.hidden) return;
    const { visible, block } = this;
    const values = this.#activations.values(visible);
    const limits = this.#activations.limits(visible);
    this.canvas.classList.toggle("waiting", !values);
    this.#followLegend(limits);
    if (!this.#drawing || !block) return;
    const { maps, style } = this.#drawing;
    if (block.kernels.length) this.#paintKernels(block, style);
    if (!values) return;
    const scale = this.#activations.scale(visible);
    if (visible.isPhoto) maps.mix(values, this.#parts.wiring);
    else maps.colour(values, scale, limits);
    this.#actions.mark(this);
    if (block.labels === "maps" && block.maps.length > 1) {
      const sign = scale.signed ? "±" : "0–";
      const names = visible.channels.map((one) => Math.floor(one / queriesOf(visible.whole)));
      maps.nameMaps(names, limits.length > 1 ? limits.map((one) => sign + twoFigures(one)) : []);
    }
    const isClasses = block.labels === "classes";
    const isRoomy = !block.dots && block.maps[0].cell >= NUMBERED * style.rem;
    if (isClasses || values.length === 1 || isRoomy) {
      const classFormat = visible.fixed_scale ? toHundredths : toTenths;
      const usual = isClasses ? classFormat : brief;
      const isDerived = this.#activations !== this.#parts.activations;
      maps.write(values, scale, limits, isDerived ? anySize : usual);
    }
  }

  /** Unless they are painted already, or the weights have not come. */
  #paintKernels({ kernels, filters = this.visible.channels, colours }: Block, style: CanvasStyle) {
    const { visible } = this;
    const weights = this.#activations.kernels;
    const channels = String(visible.channels);
    if (weights.version === this.#painted.version && channels === this.#painted.channels) return;
    if (!weights.from(visible, filters[0])) return;
    this.#painted = { version: weights.version, channels };
    const run = sizeOf(visible.weight_shape?.slice(1) ?? []);
    const values = new Float32Array(filters.length * run);
    for (const [i, filter] of filters.entries())
      values.set(weights.from(visible, filter)?.subarray(0, run) ?? [], i * run);
    const shade = this.#shadeOfKernels();
    const painter = new Painter(contextOf(this.canvas), kernels, style);
    // In a filter's colours, zero is middle grey.
    if (colours) painter.mix(values, aboutGrey(shade.limit, this.#parts.wiring));
    else painter.colour(values, shade.scale, [shade.limit]);
    if (shade.scale === this.#kernelShade?.scale && shade.limit === this.#kernelShade.limit) return;
    this.#kernelShade = shade;
    this.#render();
  }

  #shadeOfKernels(): Shade {
    const { signed, kernels } = this.#activations;
    return this.visible.reads_colours
      ? { scale: MIXED, limit: kernels.colourLimit(this.visible) }
      : { scale: signed, limit: kernels.limit(this.visible) };
  }

  #legendFor(limits: number[]) {
    const { channels, shape, whole } = this.visible;
    const map = limits[this.#map] ? this.#map : 0;
    const varies = limits.length > 1;
    let title = this.#labels.hasKernels ? _("maps") : "";
    // In the overview this spares the heading a line, which the maps get.
    if (displayIs("across") && !this.#labels.isLarge) title = dimensions(whole.shape);
    if (!whole.sources.length && shape[0] === 3)
      title = this.#parts.wiring.bgr ? _("B, G, R") : _("R, G, B");
    title = partTitle(this.visible) ?? title;
    if (varies) title = _("map %(index)s", { index: channels[map] });
    const range = this.#activations.range(this.visible);
    return {
      scale: this.#activations.scale(this.visible),
      limit: limits[map],
      range,
      title,
      varies,
    };
  }

  /** The pen changes nothing but the ends, which can wait for the other live numbers. */
  #followLegend(limits: number[]) {
    if (!this.#labels.isDetailed) return;
    const before = this.#legend;
    const now = this.#legendFor(limits);
    this.#legend = now;
    if (now.scale !== before?.scale || now.title !== before.title) this.#render();
    else if (now.limit !== before.limit || !isEqual(beyond(now), beyond(before)))
      showLive(this, () => this.#render());
  }

  #render() {
    const { visible } = this;
    const { isDetailed } = this.#labels;
    const shape = isDetailed ? dimensions(visible.whole.shape) : partTitle(visible);
    const content = html`
      <div class="heading">
        <h2 class="name">${this.#nameButton()}</h2>
        <span class="shape">${shape}${this.#pager()}</span>
      </div>
      <div class="planes">${this.canvas}</div>
      ${isDetailed ? this.#details() : null}`;
    render(content, this);
  }

  #details() {
    const values = this.#legend;
    const weights = this.#labels.hasKernels && this.#kernelShade;
    const kernelTitle = this.visible.reads_colours ? _("RGB") : _("filters");
    return html`
      <p class="sentence">${captionOf(this.visible)}</p>
      <div class="legends">
        ${weights ? legend(weights, kernelTitle, { weights: true }) : null}
        ${values && legend(values, values.title, { values: true, varies: values.varies })}
      </div>`;
  }

  #nameButton() {
    const { fold, whole } = this.visible;
    const title = fold
      ? _("Open the %(count)s layers of %(name)s", { count: fold.members.length, name: fold.id })
      : _("Show %(name)s large", { name: whole.name });
    const press = () => (fold ? this.#actions.fold(fold, false) : this.#actions.enlarge(whole));
    return html`<button translate="no" title=${title} aria-expanded=${fold ? "false" : nothing}
      @click=${press}>${this.#labels.name}</button>`;
  }

  #pager() {
    const { channels, shape, full, whole } = this.visible;
    if (!this.#labels.isLarge || shape[0] === full[0] || isPairs(this.visible)) return null;
    const { store, activations } = this.#parts;
    const [first] = channels;
    const button = (sign: string, label: string, channel: number) => {
      const turn = () => store.select(activations.activeUnit(whole, channel), "step");
      return html`<button title=${label} aria-label=${label} @click=${turn}>${sign}</button>`;
    };
    const earlier = button("‹", _("Earlier maps"), Math.max(0, first - 1));
    const later = button("›", _("Later maps"), Math.min(first + channels.length, full[0] - 1));
    return html`<span class="pager">${earlier}<span>${first}–${channels.at(-1)}</span>${later}</span>`;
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
