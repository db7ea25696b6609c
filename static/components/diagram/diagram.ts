/** A whole network as volumes to scale, and below it one block, opened as a textbook draws it. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { watchSize } from "../../common/dom.ts";
import { _, counted } from "../../common/text.ts";
import { follow, mount } from "../view.ts";
import { drawing } from "./drawing.ts";
import { partsOf, trailTo } from "./parts.ts";
import { boxes, volumes } from "./shapes.ts";
import type { Layer, Part } from "./types.ts";
import { COSTS, costliest, costOf, factsOf, nameOf, typical } from "./words.ts";

interface Actions {
  /** It must call `open`; by default that is all that happens. */
  openBlock?: (id: string) => void;
  /** With this, there is a search too. */
  openLayer?: (name: string) => void;
  openMaps?: (block: Part) => void;
}

/** `alone` is for a network that has the page to itself, and no block below it. */
const ZOOM = { alone: 1.45, usual: 1.15 };
const NARROW = 640;
const ENTRY = "(input)";
const ABOUT = _(
  "Sides and depths are proportional to the square roots of the true sizes. The bars are each part’s share of the total.",
);

export class Diagram {
  element = Object.assign(document.createElement("div"), { className: "network-diagram" });
  #network = signal<{ layers: Layer[]; parts: Part[] }>({ layers: [], parts: [] });
  #opened = signal<string | null>(null);
  #faces = signal(new Map<string, string>());
  #facts = signal(ABOUT);
  /** The name of the layer that the user has asked to see. */
  #marked = signal<string | null>(null);
  /** Its width, in the drawing's pixels, which grow with the type. */
  #room = signal(0);
  #actions;

  constructor(actions: Actions = {}) {
    this.#actions = { openBlock: (id: string) => this.open(id), ...actions };
    mount(this.element, () => this.#view());
    watchSize(this.element, () => requestAnimationFrame(() => this.#measure()));
    // Labels that were measured before the typeface came have other widths now.
    document.fonts.ready.then(() => (this.#network.value = { ...this.#network.peek() }));
  }

  get parts() {
    return this.#network.peek().parts;
  }

  show(layers: Layer[]) {
    this.#measure();
    this.#network.value = { layers, parts: partsOf(layers) };
    this.#facts.value = ABOUT;
  }

  /** @param id of a block; null for the first one */
  open(id: string | null) {
    this.#measure();
    if (id === this.#opened.peek()) return;
    this.#opened.value = id;
    if (!this.element.querySelector(".part:focus")) this.#facts.value = ABOUT;
  }

  /** @param faces by a layer's name, the address of a picture for its volume */
  showFaces(faces: Map<string, string>) {
    this.#faces.value = new Map([...this.#faces.peek(), ...faces]);
  }

  #measure() {
    const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    if (this.element.clientWidth) this.#room.value = (16 * this.element.clientWidth) / rem;
  }

  #view() {
    const { layers } = this.#network.value;
    if (!layers.length) return null;
    const { openLayer } = this.#actions;
    return html`
      <p class="costs">
        ${costsView(layers, openLayer && ((name) => this.#mark(name)))}
        ${openLayer && searchField(layers, (text) => this.#search(text))}
      </p>
      ${this.#room.value ? this.#drawings() : null}
      <p class="facts note">${follow(() => this.#facts.value)}</p>`;
  }

  #drawings() {
    const { layers, parts } = this.#network.value;
    const trail = openedTrail(parts, this.#opened.value);
    const isAlone = this.#actions.openLayer && !trail.length && this.#room.value > NARROW;
    const shared = {
      room: this.#room.value,
      opened: trail[0],
      marked: this.#marked.value,
      zoom: isAlone ? ZOOM.alone : ZOOM.usual,
      press: (part: Part) => this.#press(part),
      point: (part: Part | null) => (this.#facts.value = part ? factsOf(part) : ABOUT),
    };
    const style = volumes(parts, (name) => this.#faces.value.get(name));
    const whole = drawing(parts, { ...shared, className: "whole", style, gaps: [5, 40] });
    const block = trail.at(-1);
    if (!block) return [whole];
    const inner = withEntry(block, layers);
    const opened = drawing(inner, {
      ...shared,
      className: "block",
      style: boxes(block, block.type === "branches"),
      gaps: [12, 30],
      entry: inner[0],
    });
    return [whole, this.#trailView(trail), opened];
  }

  #trailView(trail: Part[]) {
    const { openBlock, openMaps } = this.#actions;
    const block = trail[trail.length - 1];
    const outer = trail.at(-2);
    const back = outer?.type === "repeat" ? null : outer;
    const members = trail[0].type === "repeat" && outer ? (trail[0].inner ?? []) : [];
    const name = /^\d+$/.test(block.id) ? _("Block %(index)s", { index: block.id }) : block.id;
    const kind =
      block.type === "branches" ? _("branches; any norms and ReLUs are left out") : nameOf(block);
    const option = (one: Part, i: number) =>
      html`<option .selected=${live(one === trail[1])}
        >${_("%(number)s of %(count)s", { number: i + 1, count: members.length })}</option>`;
    const choose = ({ target }: Event) =>
      openBlock(members[(target as HTMLSelectElement).selectedIndex].id);
    return html`
      <div class="trail">
        ${back && button(`‹ ${back.id}`, () => openBlock(back.id))}
        <b translate="no">${name}</b>
        <span class="note">${kind}</span>
        <select class="button unpictured" aria-label=${_("Which of the repeats")}
          ?hidden=${!members.length} @change=${choose}>${members.map(option)}</select>
        ${costsView(block.layers)}
        ${openMaps && button(_("Show its maps"), () => openMaps(block))}
      </div>`;
  }

  /** Opens the block that holds a layer, and marks each part on the way to it. */
  #mark(name: string) {
    const trail = trailTo(this.parts, name);
    if (!trail.length) return; // A flatten is not drawn.
    const block = trail.findLast(({ inner }) => inner);
    if (block) this.#actions.openBlock(block.id);
    this.#marked.value = name;
    this.#facts.value = factsOf(trail[trail.length - 1]);
    const parts = [...this.element.querySelectorAll(".marked")];
    parts.at(-1)?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  #press(part: Part) {
    this.#marked.value = null;
    if (!part.inner) return this.#actions.openLayer?.(part.main.name);
    this.#actions.openBlock(entryTo(part));
    this.element.querySelector(".block")?.scrollIntoView({ block: "nearest" });
  }

  #search(text: string) {
    const typed = text.normalize("NFKC").trim().toLowerCase();
    if (!typed) return;
    const matches = searchable(this.#network.value.layers).filter(
      ({ name, kind }) => kind === typed || name.toLowerCase().includes(typed),
    );
    if (!matches.length) {
      this.#facts.value = _("No layer has “%(typed)s” in its name.", { typed });
      return;
    }
    const named = matches.find(({ name }) => name.toLowerCase() === typed);
    const { name } = named ?? matches[0];
    this.#mark(name);
    if (named || matches.length === 1) return this.#actions.openLayer?.(name);
    const facts = { count: matches.length, typed, name };
    this.#facts.value = _("%(count)s layers match “%(typed)s”. The first is %(name)s.", facts);
  }
}

const button = (words: string, press: () => void) =>
  html`<button type="button" class="button unpictured" @click=${press}>${words}</button>`;

/** @param mark with this, each cost leads to the layer that has most of it */
function costsView(layers: Layer[], mark?: (name: string) => void) {
  const { parameters, work } = costOf({ layers });
  const totals = [
    _("Parameters: %(count)s", { count: counted(parameters) }),
    _("Multiply-adds: %(count)s", { count: counted(work) }),
  ];
  return COSTS.map((cost, i) => {
    const name = costliest(layers, cost)?.name;
    const lead =
      mark &&
      name &&
      html`<button type="button" class="most" @click=${() => mark(name)}
        >${_("most in %(name)s", { name })}</button>`;
    return html`<span class="cost-${i}">${totals[i]} ${lead}</span>`;
  });
}

const searchable = (layers: Layer[]) => layers.filter(({ kind }) => kind !== "reshape");

function searchField(layers: Layer[], search: (text: string) => void) {
  const words = _("Search for a layer");
  return html`
    <span class="search unpictured">
      <input type="text" class="button" list="layer-names" placeholder=${words} aria-label=${words}
        @change=${({ target }: Event) => search((target as HTMLInputElement).value)}>
      <datalist id="layer-names">
        ${searchable(layers).map(({ name }) => html`<option>${name}</option>`)}
      </datalist>
    </span>`;
}

/** From a part of the whole network to the block that is open; by default, the first. */
function openedTrail(parts: Part[], id: string | null) {
  const blocksTo = (own: string) => trailTo(parts, own).filter(({ inner }) => inner);
  const named = blocksTo(id ?? "");
  const first = parts.find((part) => typical(part).inner);
  return named.length || !first ? named : blocksTo(entryTo(first));
}

/** What pressing a part opens. Of repeated blocks, the first that is built like the last. */
function entryTo({ id, type, inner = [] }: Part) {
  const usual = inner.find(({ layers }) => layers.length === inner.at(-1)?.layers.length);
  return type === "repeat" && usual?.inner ? usual.id : id;
}

/** A block's own parts, after one that stands for all that it reads. */
function withEntry({ inner = [], layers: own }: Part, layers: Layer[]): Part[] {
  const ids = inner.map(({ id }) => id);
  const main = layers.find(({ name }) => name === own[0].sources[0]) ?? own[0];
  return [
    { id: ENTRY, type: "step", layers: [main], main, output: main, sources: [] },
    ...inner.map((part) => ({
      ...part,
      sources: [...new Set(part.sources.map((id) => (ids.includes(id) ? id : ENTRY)))],
    })),
  ];
}
