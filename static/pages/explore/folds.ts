/** What a first look leaves out: modules fold down to what they hand on, and minor layers hide. */

import type { Layer } from "../../engine/engine.ts";
import { kindOf } from "./kinds/kinds.ts";
import type { Unit, Wiring } from "./wiring.ts";

export interface Group {
  /** The module's path, with dots. */
  id: string;
  depth: number;
  members: Layer[];
  /** Those that are read from outside, and so stand for it when it is folded. */
  exits: Layer[];
}

const FEWEST_MEMBERS = 3;
/** Groups start open if no more layers than `most` then show, or fewer than `least` would not. */
const SHOWN = { least: 7, most: 16 };

export class Folds {
  /** Each before those within it. */
  groups: Group[] = [];
  /** The groups that are open at first. */
  usual: string[] = [];
  /** The layers that are hidden at first, as they only pass values along a chain. */
  minor: string[];
  #layers;
  #holders: Map<Layer, Group[]> = new Map();

  constructor({ layers }: Wiring) {
    this.#layers = layers;
    const all: Map<string, Group> = new Map();
    for (const layer of layers) {
      layer.group.forEach((_part, depth) => {
        const id = layer.group.slice(0, depth + 1).join(".");
        const group = all.get(id) ?? { id, depth, members: [], exits: [] };
        all.set(id, group).get(id)?.members.push(layer);
      });
    }
    for (const group of all.values()) {
      const inside = new Set(group.members);
      const read = new Set(layers.flatMap((other) => (inside.has(other) ? [] : other.sources)));
      group.exits = group.members.filter((one) => read.has(one.name) || one === layers.at(-1));
      const { members, exits } = group;
      // A mere list of modules hands on from each of them, and is no block.
      const isBlock = new Set(exits.map((exit) => String(exit.group))).size === 1;
      if (isBlock && members.length >= FEWEST_MEMBERS && exits.length < members.length)
        this.groups.push(group);
    }
    this.minor = layers
      .filter((layer) => {
        const readers = layers.filter(({ sources }) => sources.includes(layer.name));
        return kindOf(layer).passesOn && readers.length === 1 && !this.holding(layer).length;
      })
      .map(({ name }) => name);
    for (let depth = 0; this.usual.length < this.groups.length; depth++) {
      const wider = this.groups.filter((group) => group.depth <= depth).map(({ id }) => id);
      const [now, then] = [this.usual, wider].map(
        (open) => this.unfolded(open).filter(({ kind }) => kind !== "reshape").length,
      );
      const hidesMost = this.groups.some((one) => !this.usual.includes(one.id) && this.isMost(one));
      if (then > SHOWN.most && now >= SHOWN.least && !hidesMost) break;
      this.usual = wider;
    }
  }

  /** Whether it is nearly all of the network, as a transformer's list of blocks is. */
  isMost({ members }: Group) {
    return members.length > 0.9 * this.#layers.length;
  }

  holdsGroups({ id }: Group) {
    return this.groups.some((other) => other.id.startsWith(`${id}.`));
  }

  /** The outermost folded group that holds a layer. */
  foldOf(layer: Layer, open: string[]) {
    return this.holding(layer).find(({ id }) => !open.includes(id));
  }

  /** A reshape makes no new numbers. It shows only as the output, the selection or a group's exit. */
  isOutOfSight(layer: Layer, { open, selection }: { open: string[]; selection: Unit | null }) {
    const isInner = layer !== this.#layers.at(-1);
    return (
      layer.kind === "reshape" &&
      isInner &&
      selection?.layer !== layer.name &&
      !this.foldOf(layer, open)
    );
  }

  /** What is new in a block's output: its channels `from` one on, or what it added `to` a layer. */
  addedBy({ members }: Group, exit: Layer): { from?: number; to?: string } {
    const names = members.map(({ name }) => name);
    const entry = members[0].sources.find((name) => !names.includes(name));
    const { shape = [] } = this.#layers.find(({ name }) => name === entry) ?? {};
    if (exit.kind === "concat" && exit.sources[0] === entry) return { from: shape[0] };
    const hasSkip = members.some(({ shortcut }) => shortcut === entry);
    return hasSkip && String(shape) === String(exit.shape) ? { to: entry } : {};
  }

  /** Outermost first. */
  holding(layer: Layer) {
    const holders =
      this.#holders.get(layer) ?? this.groups.filter(({ members }) => members.includes(layer));
    this.#holders.set(layer, holders);
    return holders;
  }

  /** The layers that folding leaves. */
  unfolded(open: string[]) {
    return this.#layers.filter((layer) => this.foldOf(layer, open)?.exits.includes(layer) ?? true);
  }

  /** `open`, with as many more groups as it takes to bring a layer into view. */
  revealing(layer: Layer, open: string[]) {
    const hiding = this.holding(layer).filter(
      ({ id, exits }) => !open.includes(id) && !exits.includes(layer),
    );
    return hiding.length ? [...open, ...hiding.map(({ id }) => id)] : open;
  }
}
