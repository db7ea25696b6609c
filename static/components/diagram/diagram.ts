/** A whole network as volumes to scale, and below it one block, opened as a textbook draws it. */

import { make, setText, watchSize } from "../../common/dom.ts";
import { _, counted } from "../../common/text.ts";
import { drawing } from "./drawing.ts";
import { partsOf, trailTo } from "./parts.ts";
import { boxes, volumes } from "./shapes.ts";
import type { Layer, Part } from "./types.ts";
import { costOf, factsOf, nameOf, typical } from "./words.ts";

interface Actions {
  /** It must call `open`; by default that is all that happens. */
  openBlock?: (id: string) => void;
  /** With this, there is a search too. */
  openLayer?: (name: string) => void;
  openMaps?: (block: Part) => void;
}

const ENTRY = "(input)";

export class Diagram {
  #whole = make("div", "whole");
  #block = make("div", "block");
  #trail = make("div", "trail");
  #costs = make("p", "costs");
  #facts = make("p", "facts note");
  element = make(
    "div",
    "network-diagram",
    this.#costs,
    this.#whole,
    this.#trail,
    this.#block,
    this.#facts,
  );
  parts: Part[] = [];

  #layers: Layer[] = [];
  #opened: string | null = null;
  #faces: Map<string, string> = new Map();
  #width = 0;
  #actions;
  #search;

  constructor(actions: Actions = {}) {
    this.#actions = { openBlock: (id: string) => this.open(id), ...actions };
    this.#search = actions.openLayer ? [this.#searchField(actions.openLayer)] : [];
    watchSize(
      this.element,
      () => this.element.clientWidth === this.#width || requestAnimationFrame(() => this.#draw()),
    );
  }

  show(layers: Layer[]) {
    this.#layers = layers;
    this.parts = partsOf(layers);
    const { parameters, work } = costOf({ layers });
    const names = layers
      .filter(({ kind }) => kind !== "reshape")
      .map(({ name }) => new Option(name));
    this.#search[0]?.querySelector("datalist")?.replaceChildren(...names);
    this.#costs.replaceChildren(
      make("span", "cost-0", _("Parameters: %(count)s", { count: counted(parameters) })),
      make("span", "cost-1", _("Multiply-adds: %(count)s", { count: counted(work) })),
      ...this.#search,
    );
    this.#draw();
  }

  /** @param id of a block; null for the first one */
  open(id: string | null) {
    if (id === this.#opened && this.element.clientWidth === this.#width) return;
    this.#opened = id;
    this.#draw();
  }

  /** @param faces by a layer's name, the address of a picture for its volume */
  showFaces(faces: Map<string, string>) {
    this.#faces = faces;
    for (const image of this.#whole.querySelectorAll("image")) {
      const face = faces.get(image.dataset.face ?? "");
      if (face) image.setAttribute("href", face);
    }
  }

  #draw() {
    this.#width = this.element.clientWidth;
    if (!this.#width || !this.parts.length) return;
    const focused = this.element.querySelector(":focus")?.getAttribute("data-part");
    const room =
      (16 * this.#width) / Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    const trail = this.#openedTrail();
    this.#fill(
      this.#whole,
      this.parts,
      drawing(this.parts, volumes(this.parts), { room, gaps: [5, 40] }),
      trail[0],
    );
    const block = trail.at(-1);
    this.#block.hidden = this.#trail.hidden = !block;
    if (block) {
      const parts = withEntry(block, this.#layers);
      this.#fill(
        this.#block,
        parts.slice(1),
        drawing(parts, boxes(block.type === "branches"), { room, gaps: [12, 30] }),
      );
      this.#showTrail(trail);
    }
    this.showFaces(this.#faces);
    this.#say();
    const again = this.element.querySelector(`[data-part="${CSS.escape(focused ?? "")}"]`);
    if (again instanceof SVGElement || again instanceof HTMLElement)
      again.focus({ preventScroll: true });
  }

  /** From a part of the whole network to the block that is open. */
  #openedTrail() {
    const named = trailTo(this.parts, this.#opened ?? "").filter(({ inner }) => inner);
    const first = this.parts.find((part) => typical(part).inner);
    return named.length || !first
      ? named
      : trailTo(this.parts, entryTo(first)).filter(({ inner }) => inner);
  }

  #fill(host: HTMLElement, parts: Part[], drawn: HTMLElement, chosen?: Part) {
    host.replaceChildren(drawn);
    host.style.flexGrow = drawn.style.getPropertyValue("--height");
    for (const node of drawn.querySelectorAll("[data-part]")) {
      const part = parts.find(({ id }) => id === node.getAttribute("data-part"));
      if (!part) {
        for (const name of ["role", "tabindex"]) node.removeAttribute(name);
        continue;
      }
      if (part.inner) node.ariaExpanded = String(part === chosen);
      const press = () => {
        if (!part.inner) return this.#actions.openLayer?.(part.main.name);
        this.#actions.openBlock(entryTo(part));
        this.#block.scrollIntoView({ block: "nearest" });
      };
      node.addEventListener("click", press);
      node.addEventListener("keydown", (event) => {
        if (!["Enter", " "].includes((event as KeyboardEvent).key)) return;
        event.preventDefault();
        press();
      });
      for (const type of ["pointerenter", "focus"])
        node.addEventListener(type, () => this.#say(factsOf(part)));
      node.addEventListener("pointerleave", () => node.matches(":focus") || this.#say());
    }
  }

  #say(
    words = _(
      "Sides and depths are proportional to the square roots of the true sizes. The bars are each part’s share of the total.",
    ),
  ) {
    setText(this.#facts, words);
  }

  #showTrail(trail: Part[]) {
    const { openBlock, openMaps } = this.#actions;
    const button = (words: string, key: string, press: () => void, isOn?: boolean): HTMLElement => {
      const made = Object.assign(make("button", "button unpictured", words), { type: "button" });
      made.addEventListener("click", press);
      made.dataset.part = `button ${key}`;
      return isOn === undefined ? made : Object.assign(made, { ariaPressed: String(isOn) });
    };
    const block = trail[trail.length - 1];
    const members = trail[0].type === "repeat" && trail.length > 1 ? (trail[0].inner ?? []) : [];
    const outer = trail.at(-2);
    const menu = make(
      "select",
      "button unpictured",
      ...members.map(
        (_one, i) =>
          new Option(_("%(number)s of %(count)s", { number: i + 1, count: members.length })),
      ),
    );
    Object.assign(menu, {
      selectedIndex: members.indexOf(trail[1]),
      ariaLabel: _("Which of the repeats"),
      hidden: !members.length,
    });
    menu.dataset.part = "menu";
    menu.addEventListener("change", () => openBlock(members[menu.selectedIndex].id));
    this.#trail.replaceChildren(
      ...(outer && outer.type !== "repeat"
        ? [button(`‹ ${outer.id}`, "back", () => openBlock(outer.id))]
        : []),
      Object.assign(
        make(
          "b",
          "",
          /^\d+$/.test(block.id) ? _("Block %(index)s", { index: block.id }) : block.id,
        ),
        { translate: false },
      ),
      make(
        "span",
        "note",
        block.type === "branches" ? _("branches; any norms and ReLUs are left out") : nameOf(block),
      ),
      menu,
      ...(openMaps ? [button(_("Show its maps"), "maps", () => openMaps(block))] : []),
    );
  }

  #searchField(openLayer: (name: string) => void) {
    const words = _("Search for a layer");
    const field = Object.assign(make("input", "button"), {
      type: "text",
      placeholder: words,
      ariaLabel: words,
    });
    field.setAttribute("list", "layer-names");
    field.addEventListener("change", () => {
      const typed = field.value.normalize("NFKC").trim().toLowerCase();
      if (!typed) return;
      const fitting = this.#layers.filter(
        ({ name, kind }) =>
          kind !== "reshape" && (kind === typed || name.toLowerCase().includes(typed)),
      );
      const layer =
        fitting.find(({ name }) => name.toLowerCase() === typed) ??
        (fitting.length === 1 ? fitting[0] : null);
      const [first] = fitting;
      const block =
        first && trailTo(this.parts, (layer ?? first).name).findLast(({ inner }) => inner);
      if (block) this.#actions.openBlock(block.id);
      if (layer) openLayer(layer.name);
      else if (first)
        this.#say(
          _("%(count)s layers match “%(typed)s”. The first is %(name)s.", {
            count: fitting.length,
            typed,
            name: first.name,
          }),
        );
      else this.#say(_("No layer has “%(typed)s” in its name.", { typed }));
    });
    return make(
      "span",
      "search unpictured",
      field,
      Object.assign(make("datalist", ""), { id: "layer-names" }),
    );
  }
}

/**
 * What pressing a part opens. Of repeated blocks, that is the first that is built like the last.
 */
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
