/** Where each head of one attention layer looks, on the picture, from the patch that is pointed at. */

import { clamp, largest, sum, upTo } from "../common/arrays.ts";
import { ARROWS, make, setText } from "../common/dom.ts";
import { _, share } from "../common/text.ts";
import type { Layer } from "../engine/engine.ts";
import { type Grid, PatchView, type Picture, Reach } from "./patch-view.ts";

export interface Actions {
  nameOf: (grid: Grid, token: number) => string;
  chooseQuery: (query: number) => void;
  chooseWeight: (at: number) => void;
}

export class Heads {
  reach;
  element;
  #classToken = make("button", "button", _("Class token"));
  /** The query to come back to when the pointer leaves. */
  #chosen = 0;
  #shown = 0;
  #grids;
  #weights;
  #shape;
  #nameOf;
  #asker;
  #views;
  #reach;

  /** @param weights heads × queries × keys */
  constructor(
    picture: Picture,
    { shape, tokens = [] }: Layer,
    weights: Float32Array,
    { nameOf, chooseQuery, chooseWeight }: Actions,
  ) {
    const [queries, keys] = shape.slice(-2);
    const [asking, seen] = [tokens[0], tokens[tokens.length - 1]];
    this.#grids = { asking, seen };
    this.#weights = weights;
    this.#shape = { queries, keys };
    this.#nameOf = nameOf;
    this.#asker = new PatchView(picture, asking, _("Point at a patch. Arrow keys move too."));
    this.#asker.onPoint = (cell) => this.#paint(cell === null ? this.#chosen : asking.first + cell);
    this.#asker.onPress = (cell) => chooseQuery(asking.first + cell);
    this.#views = upTo(weights.length / queries / keys).map((head) => {
      const view = new PatchView(picture, seen, _("Head %(head)s", { head }));
      view.onPress = (cell) =>
        chooseWeight((head * queries + this.#shown) * keys + seen.first + cell);
      return view;
    });
    Object.assign(this.#asker.canvas, { tabIndex: 0 }).dataset.key = "patches";
    this.#asker.canvas.addEventListener("keydown", (event) => {
      const [down, across] = ARROWS[event.key] ?? [];
      if (down === undefined) return;
      event.preventDefault();
      const cell = this.#chosen - asking.first + down * asking.columns + across;
      chooseQuery(asking.first + clamp(cell, 0, asking.rows * asking.columns - 1));
    });
    this.#classToken.hidden = queries === asking.rows * asking.columns;
    this.#classToken.dataset.key = "class token";
    this.#classToken.addEventListener("click", () => chooseQuery(asking.first ? 0 : queries - 1));
    this.#asker.element.append(this.#classToken);
    this.#reach = new Reach(picture, asking);
    this.reach = this.#reach.element;
    this.element = make(
      "div",
      "heads",
      make("div", "patch-views", this.#asker.element, ...this.#views.map(({ element }) => element)),
      make(
        "p",
        "note",
        _(
          "Point at a patch of the first picture. Each head lights up the patches that it attends to from there, on its own scale. Press one for its working.",
        ),
      ),
    );
  }

  show(query: number) {
    this.#chosen = query;
    this.#paint(query);
  }

  #paint(query: number) {
    const [{ queries, keys }, { asking, seen }] = [this.#shape, this.#grids];
    const cell = query - asking.first;
    const marked = cell >= 0 && cell < asking.rows * asking.columns ? cell : null;
    this.#shown = query;
    this.#classToken.ariaPressed = String(marked === null);
    this.#asker.show({ marked, hasLines: true });
    setText(this.#asker.caption, _("From: %(token)s", { token: this.#nameOf(asking, query) }));
    for (const [head, view] of this.#views.entries()) {
      const start = (head * queries + query) * keys + seen.first;
      const own = this.#weights.subarray(start, start + seen.rows * seen.columns);
      view.show({ marked, weights: own });
      const shares = {
        head,
        most: share(largest(own)),
        rest: share(Math.max(0, 1 - sum([...own]))),
      };
      setText(
        view.caption,
        own.length < keys
          ? _("Head %(head)s: up to %(most)s, and %(rest)s on the class token", shares)
          : _("Head %(head)s: up to %(most)s", shares),
      );
    }
    this.#reach.show(marked);
  }
}
