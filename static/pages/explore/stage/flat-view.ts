/** The layers laid flat: all that are visible, or one large beside what it reads. */

import { html, render } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { find } from "../../../common/dom.ts";
import { displayIs } from "../../../state/switches.ts";
import { columnsOf, type Lane, lanesOf } from "../columns.ts";
import type { Group } from "../folds.ts";
import { type Span, stagesOf } from "../stages.ts";
import { isBrief, isDetailed } from "../store.ts";
import { entryOf, type VisibleLayer } from "../visible-layers.ts";
import { kernelsOf } from "../weights.ts";
import { type Band, bandButton, bandIn, bandsOf, shortName } from "./bands.ts";
import type { Block, Room } from "./blocks.ts";
import { canvasStyleOf } from "./canvas-style.ts";
import { closeup } from "./closeup.ts";
import { fansOf } from "./fans.ts";
import { type Actions, LayerView } from "./layer-view.ts";
import { Layout } from "./layout.ts";
import { Surface, spotsOf } from "./surface.ts";
import { minorTab, reachOf, stageTitle, titleIn, widthForTitle, widthOfTabs } from "./titles.ts";
import type { StageParts } from "./types.ts";
import { FIRST_LANE, LANE, pathsOf, type Wire, wiresOf } from "./wires.ts";

/** In one layer's view, what it reads gets this share of the width. */
const SOURCE_SHARE = 0.13;
/** Layers that do not fit side by side get smaller headings, and then lose their titles. */
const SQUEEZES = ["", "tight", "tight untitled"];

export class FlatView {
  element = find("#layers", HTMLElement);
  views: Map<string, LayerView>;

  #parts;
  #actions;
  #bands: Band[] = [];
  #stages: Span[] = [];
  #wires: Wire[] = [];
  /** What the columns were last built for, and the layers in them last arranged for. */
  #keys = { built: "", arranged: "" };
  #isAcross = false;
  #lanes: Map<string, Lane> = new Map();

  constructor(parts: StageParts, actions: Actions) {
    this.#parts = parts;
    this.#actions = actions;
    this.views = new Map(
      parts.wiring.layers.map((layer) => [layer.name, new LayerView(layer, parts, actions)]),
    );
  }

  show() {
    for (const view of this.views.values()) view.show();
  }

  /** Lays the layers out, unless nothing has changed that matters to that. */
  arrange() {
    const { state } = this.#parts.store;
    const { view, selection, open } = state;
    const shown = this.#parts.visibleLayers.layers;
    const isFlat = view === "flat";
    const large = shown.find(({ name }) => view === "layer" && name === selection?.layer);
    this.#isAcross = displayIs("across");
    const columns = this.#isAcross && !large ? columnsOf(shown) : shown.map((visible) => [visible]);
    this.#lanes = this.#isAcross && isFlat ? lanesOf(shown) : new Map();
    this.element.classList.toggle("detailed", isDetailed(state));
    this.#build(columns, isFlat ? open : [], isFlat);
    for (const visible of shown) {
      const isLarge = visible === large;
      this.views.get(visible.name)?.label(visible, {
        name: isFlat ? shortName(visible, this.#bands) : (visible.fold?.id ?? visible.name),
        isLarge,
        hasKernels: (isFlat || isLarge) && !!kernelsOf(visible, large ? "closeup" : "overview"),
        isDetailed: isDetailed(state),
      });
    }
    const style = canvasStyleOf(this.element);
    const key = JSON.stringify([
      this.#keys.built,
      [view, isDetailed(state), isBrief(state)],
      shown.map((visible) => [entryOf(visible), visible.isPhoto]),
      large?.name,
      [this.element.clientWidth, this.element.clientHeight, document.documentElement.className],
      style,
    ]);
    if (key !== this.#keys.arranged) {
      this.#keys.arranged = key;
      this.element.dataset.squeeze = "";
      const room = this.#room();
      let blocks: Map<string, Block> = new Map();
      if (large) blocks = this.#closeups(large, shown, room, style.rem);
      else if (isFlat) blocks = this.#overview(columns, room, style.rem);
      for (const [name, each] of this.views) each.arrange(blocks.get(name) ?? null, style);
      this.#stretchOverColumns();
    }
    if (isFlat && this.#isAcross && selection)
      this.views.get(selection.layer)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** Brings a group that was just opened or folded into view, and gives it the focus. */
  visit(group: Group) {
    const band = bandIn(this.element, group);
    const button = band ?? this.views.get(group.exits[0].name)?.nameButton;
    button?.focus({ preventScroll: true });
    button?.scrollIntoView({ block: "nearest", inline: band ? "start" : "nearest" });
  }

  /** @param origin the box from whose corner positions are measured */
  surface(origin: DOMRect) {
    const spots = [...this.views.values()].flatMap(({ block, canvas, visible }) => {
      if (!block) return [];
      const { left, top } = canvas.getBoundingClientRect();
      return spotsOf(visible, block, left - origin.left, top - origin.top);
    });
    return new Surface(spots);
  }

  /** @param origin the box from whose corner positions are measured */
  wirePaths(origin: DOMRect) {
    const boxOf = ({ name }: VisibleLayer) => {
      const { x, y, width, height } = this.views.get(name)?.getBoundingClientRect() ?? origin;
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    };
    if (!this.#isAcross || !this.#wires.length) return pathsOf(this.#wires, boxOf, null);
    const floor = Math.max(...this.#parts.visibleLayers.layers.map((one) => boxOf(one).bottom));
    return pathsOf(this.#wires, boxOf, { floor, gap: this.#gap() });
  }

  /** @param origin the box from whose corner positions are measured */
  fans(origin: DOMRect, surface: Surface) {
    const { store, visibleLayers, wiring } = this.#parts;
    if (!this.#isAcross || store.state.view !== "flat" || isDetailed(store.state)) return "";
    const middleOf = (selector: string) => {
      const { top, height } = find(selector, HTMLElement).getBoundingClientRect();
      return top + height / 2 - origin.top;
    };
    const hasEnds = isBrief(store.state) && !displayIs("bare");
    return fansOf(columnsOf(visibleLayers.layers), surface, {
      pad: hasEnds ? [3, middleOf("#pad")] : null,
      answer: hasEnds && wiring.classes.length ? [this.#right(), middleOf("#prediction")] : null,
    });
  }

  /** The overlay may reach further, until it is drawn again, and so `scrollWidth` would not do. */
  #right() {
    const last = find(":scope > .column:last-of-type", HTMLElement, this.element);
    const padding = Number.parseFloat(getComputedStyle(this.element).paddingRight);
    return Math.max(this.element.clientWidth, last.offsetLeft + last.offsetWidth + padding) - 1;
  }

  /**
   * @param open the groups that get a band
   * @param isFlat whether it has titles, tabs and wires
   */
  #build(columns: VisibleLayer[][], open: string[], isFlat: boolean) {
    const { wiring, folds, store } = this.#parts;
    const names = columns.map((column) => column.map(({ name }) => name));
    const hasTabs = isFlat && isDetailed(store.state);
    const key = JSON.stringify([names, open, isFlat, hasTabs, this.#isAcross]);
    if (key === this.#keys.built) return;
    this.#keys.built = key;
    this.#bands = bandsOf(folds, columns, open);
    this.#stages = isFlat ? stagesOf(wiring, columns) : [];
    this.#wires = isFlat ? wiresOf(columns, this.#lanes) : [];
    const lanes = Math.max(-1, ...this.#wires.map(({ lane }) => lane ?? -1)) + 1;
    const bands = Math.max(-1, ...this.#bands.map(({ lane }) => lane)) + 1;
    const isForked = this.#wires.some(({ lane }) => lane === null);
    this.element.style.setProperty("--wires", `${lanes && FIRST_LANE + lanes * LANE}px`);
    this.element.style.setProperty("--bands", String(bands));
    this.element.classList.toggle("forked", isForked);

    const shown = new Set(names.flat());
    for (const [name, view] of this.views) view.hidden = !shown.has(name);
    const tabs = hasTabs ? folds.minor.filter((name) => !shown.has(name)) : [];
    const content = html`
      ${repeat(names, String, (own, at) => this.#column(own, at, tabs))}
      ${[...this.views.values()].filter(({ hidden }) => hidden)}`;
    // On a narrow page the inspector lies among the layers, and must stay after its own.
    const inspector = this.element.querySelector("#inspector");
    const host = inspector?.previousElementSibling;
    const focused = document.activeElement;
    render(content, this.element);
    if (inspector && host?.nextElementSibling !== inspector) host?.after(inspector);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /**
   * A column, after the title and the bands that start at it, and before its tabs.
   * @param tabs the minor layers that are hidden
   */
  #column(names: string[], at: number, tabs: string[]) {
    const { fold, unhide } = this.#actions;
    const views = names.flatMap((name) => this.views.get(name) ?? []);
    const startsHere = ({ first }: { first: number }) => first === at;
    const follows = (name: string) => names.includes(this.#parts.wiring.layer(name).sources[0]);
    placeInLanes(views, this.#lanes);
    return html`
      ${this.#stages.filter(startsHere).map(stageTitle)}
      ${this.#bands.filter(startsHere).map((one) => bandButton(one, () => fold(one.group, true)))}
      <div class="column">${views}</div>
      ${tabs.filter(follows).map((name) => minorTab(name, () => unhide(name)))}`;
  }

  /** Titles and bands lie above the columns that they span. */
  #stretchOverColumns() {
    const { element } = this;
    const columns = [...element.querySelectorAll<HTMLElement>(":scope > .column")];
    for (const [at, { style }] of columns.entries())
      style.minWidth = `${widthForTitle(element, this.#stages, at, this.#gap())}px`;
    const stretch = (label: HTMLElement | null, { first, last }: Span | Band, reach = 0) => {
      const left = columns[first].offsetLeft - reach;
      const right = columns[last].offsetLeft + columns[last].offsetWidth + reach;
      label?.style.setProperty("--left", `${left}px`);
      label?.style.setProperty("--width", `${right - left}px`);
    };
    for (const stage of this.#stages) stretch(titleIn(element, stage), stage, reachOf(this.#gap()));
    for (const band of this.#bands) stretch(bandIn(element, band.group), band);
  }

  /** @returns with no height when the layers run down the page */
  #room(): Room {
    const css = getComputedStyle(this.element);
    const inner = (length: number, ...paddings: string[]) =>
      paddings.reduce((left, padding) => left - Number.parseFloat(padding), length);
    const { clientWidth, clientHeight } = this.element;
    return {
      width: inner(clientWidth, css.paddingLeft, css.paddingRight),
      height: this.#isAcross ? inner(clientHeight, css.paddingTop, css.paddingBottom) : 0,
    };
  }

  #gap() {
    return this.#isAcross ? Number.parseFloat(getComputedStyle(this.element).columnGap) : 0;
  }

  #overview(columns: VisibleLayer[][], room: Room, rem: number) {
    const layout = new Layout(this.#parts.wiring, columns, devicePixelRatio, rem);
    if (!room.height) return layout.down(room.width, isBrief(this.#parts.store.state));
    const attempt = () => {
      const { width, height } = this.#room();
      const gap = this.#gap();
      const free = { width: width - widthOfTabs(this.element, gap), height };
      return layout.across(free, gap, this.#lanes, (visible, column) => {
        const labels = this.#labelsOf(visible);
        const title = widthForTitle(this.element, this.#stages, column, gap);
        return { ...labels, width: Math.max(labels.width, title) };
      });
    };
    for (const squeeze of SQUEEZES) {
      this.element.dataset.squeeze = squeeze;
      const { blocks, fits } = attempt();
      if (fits) return blocks;
    }
    // It must scroll in any case, and so keeps its titles.
    this.element.dataset.squeeze = "tight";
    return attempt().blocks;
  }

  #closeups(large: VisibleLayer, shown: VisibleLayer[], room: Room, rem: number) {
    const sources = shown.length - 1;
    const blocks: Map<string, Block> = new Map();
    let width = room.width;
    // Sources come first, and the large layer gets the width that they leave.
    for (const visible of shown) {
      const isLarge = visible === large;
      const labels = this.#labelsOf(visible);
      const own = room.height
        ? {
            width: isLarge ? width : Math.max(labels.width, (SOURCE_SHARE * room.width) / sources),
            height: room.height - labels.height,
          }
        : { width, height: isLarge ? Math.min(1.3 * width, 620) : Math.min(0.42 * width, 170) };
      const block = closeup(
        visible,
        { width: own.width * devicePixelRatio - 2, height: own.height * devicePixelRatio - 2 },
        { rem, wiring: this.#parts.wiring, hasKernels: isLarge },
      );
      blocks.set(visible.name, block);
      if (room.height)
        width -= Math.max(labels.width, block.width / devicePixelRatio) + this.#gap();
    }
    return blocks;
  }

  /** The width that a layer's heading and legends need, and the height that they take. */
  #labelsOf({ name }: VisibleLayer): Room {
    const [heading, legends] = [".heading", ".legends"].map(
      (part) => this.views.get(name)?.querySelector(part)?.getBoundingClientRect() ?? new DOMRect(),
    );
    return {
      width: Math.max(heading.width, legends.width),
      height: heading.height + legends.height,
    };
  }
}

/** Of one column. */
function placeInLanes(views: LayerView[], lanes: Map<string, Lane>) {
  let taken = 0;
  for (const view of views) {
    const lane = lanes.get(view.visible.name);
    view.classList.toggle("in-lane", !!lane);
    view.style.setProperty("--lane-top", `${100 * ((lane?.top ?? 0) - taken)}%`);
    view.style.setProperty("--lane-height", `${100 * (lane?.height ?? 1)}%`);
    taken += lane?.height ?? 0;
  }
}
