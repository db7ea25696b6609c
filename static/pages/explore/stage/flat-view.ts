/** The layers laid flat: all that are visible, or one large beside what it reads. */

import { find, make } from "../../../common/dom.ts";
import type { ActivationCache } from "../activations.ts";
import { columnsOf, type Lane, lanesOf } from "../columns.ts";
import type { Folds, Group } from "../folds.ts";
import type { State } from "../store.ts";
import { entryOf, type VisibleLayer, type VisibleLayers } from "../visible-layers.ts";
import { kernelsOf } from "../weights.ts";
import type { Wiring } from "../wiring.ts";
import { Bands } from "./bands.ts";
import { type Block, kernelStart, type Room } from "./blocks.ts";
import { closeup } from "./closeup.ts";
import { type Actions, LayerView } from "./layer-view.ts";
import { Layout } from "./layout.ts";
import { lookOf } from "./look.ts";
import { Signposts } from "./signposts.ts";
import { type Spot, Surface, spotOf } from "./surface.ts";
import { FIRST_LANE, LANE, pathsOf, type Wire, wiresOf } from "./wires.ts";

/** In one layer's view, what it reads gets this share of the width. */
const SOURCE_SHARE = 0.13;
/** Layers that do not fit side by side get smaller headings, and then lose their titles. */
const SQUEEZES = ["", "tight", "tight untitled"];

export class FlatView {
  element = find("#layers", HTMLElement);
  views: Map<string, LayerView>;

  #wiring;
  #visibleLayers;
  #bands;
  #signposts;
  #wires: Wire[] = [];
  /** What the columns were last built for, and the layers in them last arranged for. */
  #keys = { built: "", arranged: "" };
  #isAcross = false;
  #lanes: Map<string, Lane> = new Map();

  constructor(
    {
      wiring,
      activations,
      visibleLayers,
      folds,
    }: { wiring: Wiring; activations: ActivationCache; visibleLayers: VisibleLayers; folds: Folds },
    actions: Actions,
  ) {
    this.#wiring = wiring;
    this.#visibleLayers = visibleLayers;
    this.#bands = new Bands(folds, (group) => actions.fold(group, true));
    this.#signposts = new Signposts(wiring, folds, actions.unhide);
    this.views = new Map(
      wiring.layers.map((layer) => [
        layer.name,
        new LayerView(layer, wiring, activations, actions),
      ]),
    );
  }

  show() {
    for (const view of this.views.values()) view.show();
  }

  /**
   * Lays the layers out, unless nothing has changed that matters to that. In 3D, only their names
   * and legends remain.
   */
  arrange({ view, selection, open }: State) {
    const shown = this.#visibleLayers.layers;
    const large = shown.find(({ name }) => view === "layer" && name === selection?.layer);
    this.#isAcross = getComputedStyle(this.element).flexDirection === "row";
    const columns = this.#isAcross && !large ? columnsOf(shown) : shown.map((visible) => [visible]);
    this.#lanes = this.#isAcross && view === "flat" ? lanesOf(shown) : new Map();
    this.#build(columns, view === "flat" ? open : [], view === "flat");
    // Side by side, the input's column has room to spare, and is next to the first red and blue.
    const keyed =
      large ??
      shown.find(({ whole }) =>
        this.#isAcross ? !whole.sources.length : whole.signed && whole.sources.length,
      );
    for (const visible of shown) {
      const name =
        view === "flat" ? this.#bands.shortName(visible) : (visible.fold?.id ?? visible.name);
      const hasFilters =
        (view === "flat" || visible === large) &&
        !!kernelsOf(visible, large ? "closeup" : "overview");
      this.views.get(visible.name)?.label(visible, name, {
        isLarge: visible === large,
        hasKernels: hasFilters,
        hasKey: visible === keyed && (!large || large.signed),
      });
    }
    const look = lookOf(this.element);
    const key = JSON.stringify([
      this.#keys.built,
      view,
      shown.map((visible) => [entryOf(visible), visible.isPhoto]),
      large?.name,
      [this.element.clientWidth, this.element.clientHeight, document.documentElement.className],
      look,
    ]);
    if (key !== this.#keys.arranged) {
      this.#keys.arranged = key;
      this.element.dataset.squeeze = "";
      const room = this.#room();
      let blocks = new Map();
      if (large) blocks = this.#closeups(large, shown, room, look.rem);
      else if (view === "flat") blocks = this.#overview(columns, room, look.rem);
      for (const [name, each] of this.views) each.arrange(blocks.get(name) ?? null, look);
      const elements = [...this.element.querySelectorAll(".column")];
      for (const marks of [this.#signposts, this.#bands])
        marks.stretchOver(elements.filter((one) => one instanceof HTMLElement));
    }
    if (view === "flat" && this.#isAcross && selection) {
      this.views.get(selection.layer)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  /** Brings a group that was just opened or folded into view, and gives it the focus. */
  visit(group: Group) {
    const band = this.#bands.buttonOf(group);
    const button = band?.isConnected ? band : this.views.get(group.exits[0].name)?.nameButton;
    button?.focus({ preventScroll: true });
    const inline = band?.isConnected ? "start" : "nearest";
    button?.scrollIntoView({ block: "nearest", inline });
  }

  /** @param origin the box from whose corner positions are measured */
  surface(origin: DOMRect): Surface {
    const spots: Spot[] = [];
    for (const { block, canvas, visible } of this.views.values()) {
      if (!block) continue;
      const { left, top } = canvas.getBoundingClientRect();
      for (const part of ["maps", "kernels"] as const) {
        for (const plane of block[part]) {
          const [size, x, y] = [plane.cell, plane.x, plane.y].map((n) => n / devicePixelRatio);
          const corner = [left - origin.left + x, top - origin.top + y];
          const matrix = new DOMMatrix([size, 0, 0, size, ...corner]);
          const start = kernelStart(visible, block, plane);
          const kernel = { ...plane, layer: visible.name, visible, part, start, matrix };
          spots.push(part === "maps" ? spotOf(visible, plane, matrix) : kernel);
        }
      }
    }
    return new Surface(spots);
  }

  /** @param frame whose corner positions are measured from */
  wirePaths(frame: Element) {
    const origin = this.#wires.length ? frame.getBoundingClientRect() : new DOMRect();
    const boxOf = ({ name }: VisibleLayer) => {
      const { x, y, width, height } = this.views.get(name)?.getBoundingClientRect() ?? origin;
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    };
    if (!this.#isAcross || !this.#wires.length) return pathsOf(this.#wires, boxOf, null);
    const floor = Math.max(...this.#visibleLayers.layers.map((visible) => boxOf(visible).bottom));
    return pathsOf(this.#wires, boxOf, { floor, gap: this.#gap() });
  }

  /** @param open the groups that get a band */
  #build(columns: VisibleLayer[][], open: string[], isWired: boolean) {
    const names = columns.map((column) => column.map(({ name }) => name));
    const key = JSON.stringify([names, open, isWired, this.#isAcross]);
    if (key === this.#keys.built) return;
    this.#keys.built = key;
    this.#bands.arrange(columns, open);
    this.#signposts.arrange(isWired ? columns : []);
    this.#wires = isWired ? wiresOf(columns, this.#lanes) : [];
    const lanes = Math.max(-1, ...this.#wires.map(({ lane }) => lane ?? -1)) + 1;
    const bands = Math.max(-1, ...this.#bands.shown.map(({ lane }) => lane)) + 1;
    const { style, classList } = this.element;
    style.setProperty("--wires", `${lanes && FIRST_LANE + lanes * LANE}px`);
    style.setProperty("--bands", String(bands));
    classList.toggle(
      "forked",
      this.#wires.some(({ lane }) => lane === null),
    );

    // On a narrow page the inspector lies among the layers, and must stay after its own.
    const inspector = this.element.querySelector("#inspector");
    const [host, focused] = [inspector?.previousElementSibling, document.activeElement];
    const rest = new Map(this.views);
    const parts = names.flatMap((own, at) => {
      const views = own.flatMap((name) => rest.get(name) ?? []);
      for (const name of own) rest.delete(name);
      placeInLanes(views, this.#lanes);
      const starting = this.#bands.shown.filter(({ first }) => first === at);
      return [
        ...this.#signposts.before(at),
        ...starting.map(({ button }) => button),
        make("div", "column", ...views),
        ...this.#signposts.after(at),
      ];
    });
    for (const [name, view] of this.views) view.hidden = rest.has(name);
    for (const old of this.element.querySelectorAll(":scope > :not(.cursor)")) old.remove();
    this.element.append(...parts, ...rest.values());
    if (inspector) host?.after(inspector);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  /** @returns with no height when the layers run down the page */
  #room(): Room {
    const css = getComputedStyle(this.element);
    const [top, right, bottom, left] = [
      css.paddingTop,
      css.paddingRight,
      css.paddingBottom,
      css.paddingLeft,
    ].map(Number.parseFloat);
    const { clientWidth, clientHeight } = this.element;
    return {
      width: clientWidth - left - right,
      height: this.#isAcross ? clientHeight - top - bottom : 0,
    };
  }

  #gap() {
    return this.#isAcross ? Number.parseFloat(getComputedStyle(this.element).columnGap) : 0;
  }

  #overview(columns: VisibleLayer[][], room: Room, rem: number) {
    const layout = new Layout(this.#wiring, columns, devicePixelRatio, rem);
    if (!room.height) return layout.down(room.width);
    const attempt = () => {
      const [{ width, height }, gap] = [this.#room(), this.#gap()];
      const free = { width: width - this.#signposts.tabsWidth(gap), height };
      return layout.across(free, gap, this.#lanes, (visible, column) => {
        const trim = this.#trimOf(visible);
        return { ...trim, width: Math.max(trim.width, this.#signposts.leastWidth(column)) };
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

  #closeups(
    large: VisibleLayer,
    shown: VisibleLayer[],
    room: Room,
    rem: number,
  ): Map<string, Block> {
    const sources = shown.length - 1;
    const blocks = new Map();
    let width = room.width;
    // Sources come first, and the large layer gets the width that they leave.
    for (const visible of shown) {
      const isLarge = visible === large;
      const trim = this.#trimOf(visible);
      const own = room.height
        ? {
            width: isLarge ? width : Math.max(trim.width, (SOURCE_SHARE * room.width) / sources),
            height: room.height - trim.height,
          }
        : { width, height: isLarge ? Math.min(1.3 * width, 620) : Math.min(0.42 * width, 170) };
      const block = closeup(
        visible,
        { width: own.width * devicePixelRatio - 2, height: own.height * devicePixelRatio - 2 },
        { rem, wiring: this.#wiring, hasKernels: isLarge },
      );
      blocks.set(visible.name, block);
      if (room.height) width -= Math.max(trim.width, block.width / devicePixelRatio) + this.#gap();
    }
    return blocks;
  }

  /** The width that a layer's heading and legends need, and the height that they take. */
  #trimOf({ name }: VisibleLayer): Room {
    const [heading, legends, key] = [".heading", ".legends", ".colour-key"].map((selector) =>
      find(selector, HTMLElement, this.views.get(name)).getBoundingClientRect(),
    );
    return {
      width: Math.max(heading.width, legends.width),
      height: heading.height + legends.height + key.height,
    };
  }
}

/** Of one column. */
function placeInLanes(views: LayerView[], lanes: Map<string, Lane>) {
  let taken = 0;
  for (const view of views) {
    const lane = lanes.get(view.dataset.layer ?? "");
    view.classList.toggle("in-lane", !!lane);
    view.style.setProperty("--lane-top", `${100 * ((lane?.top ?? 0) - taken)}%`);
    view.style.setProperty("--lane-height", `${100 * (lane?.height ?? 1)}%`);
    taken += lane?.height ?? 0;
  }
}
