/** Where each head of one attention layer looks, on the picture, from the patch that is pointed at. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { largest, sum, upTo } from "../common/arrays.ts";
import { _, share } from "../common/text.ts";
import type { Layer } from "../engine/engine.ts";
import { type Picture, paint } from "./paint.ts";
import { patchView, reachView } from "./patch-view.ts";
import { follow } from "./view.ts";

type Grid = NonNullable<Layer["tokens"]>[0];

interface Actions {
  nameOf: (grid: Grid, token: number) => string;
  chooseQuery: (query: number) => void;
  chooseWeight: (at: number) => void;
}

export class Heads {
  /** The query under the pointer. */
  #pointed = signal<number | null>(null);
  /** The patch that was last pointed at in the two pictures below. */
  #reached = signal<number | null>(null);
  #chosen = 0;
  #asking;
  #seen;
  #queries;
  #keys;
  #weights;
  #actions;

  /** @param weights heads × queries × keys */
  constructor(picture: Picture, layer: Layer, weights: Float32Array, actions: Actions) {
    const { shape, tokens = [] } = layer;
    const photo = paint(picture);
    this.#asking = { ...tokens[0], photo };
    this.#seen = { ...tokens[tokens.length - 1], photo };
    this.#queries = shape[shape.length - 2];
    this.#keys = shape[shape.length - 1];
    this.#weights = weights;
    this.#actions = actions;
  }

  /** @param chosen the query to come back to when the pointer leaves */
  view(chosen: number) {
    if (chosen !== this.#chosen) this.#point(null);
    this.#chosen = chosen;
    return html`${follow(() => this.#viewFrom(this.#pointed.value ?? chosen))}`;
  }

  #point(cell: number | null) {
    this.#pointed.value = cell === null ? null : this.#asking.first + cell;
    this.#reached.value = null;
  }

  #viewFrom(query: number) {
    const { first, rows, columns } = this.#asking;
    const marked = query >= first && query < first + rows * columns ? query - first : null;
    const heads = upTo(this.#weights.length / this.#queries / this.#keys);
    const reach = (cell: number) => (this.#reached.value = cell);
    const advice = _(
      "Point at a patch of the first picture. Each head lights up the patches that it attends to from there, on its own scale. Press one for its working.",
    );
    return html`
      <div class="heads">
        <div class="patch-views">
          ${this.#asker(query, marked)}${heads.map((head) => this.#head(head, query, marked))}
        </div>
        <p class="note">${advice}</p>
      </div>
      ${follow(() => reachView(this.#asking, this.#reached.value ?? marked, reach))}`;
  }

  #asker(query: number, marked: number | null) {
    const { first, rows, columns } = this.#asking;
    const { nameOf, chooseQuery } = this.#actions;
    const classToken = html`<button class="button" aria-pressed=${marked === null}
      ?hidden=${this.#queries === rows * columns}
      @click=${() => chooseQuery(first ? 0 : this.#queries - 1)}>${_("Class token")}</button>`;
    return patchView(this.#asking, {
      label: _("Point at a patch. Arrow keys move too."),
      caption: _("From: %(token)s", { token: nameOf(this.#asking, query) }),
      below: classToken,
      marked,
      hasLines: true,
      from: this.#chosen - first,
      point: (cell) => this.#point(cell),
      press: (cell) => chooseQuery(first + cell),
    });
  }

  #head(head: number, query: number, marked: number | null) {
    const { first, rows, columns } = this.#seen;
    const start = (head * this.#queries + query) * this.#keys + first;
    const weights = this.#weights.subarray(start, start + rows * columns);
    const rest = Math.max(0, 1 - sum([...weights]));
    const shares = { head, most: share(largest(weights)), rest: share(rest) };
    return patchView(this.#seen, {
      label: _("Head %(head)s", { head }),
      caption:
        weights.length < this.#keys
          ? _("Head %(head)s: up to %(most)s, and %(rest)s on the class token", shares)
          : _("Head %(head)s: up to %(most)s", shares),
      marked,
      weights,
      press: (cell) => this.#actions.chooseWeight(start + cell),
    });
  }
}
