/**
 * A view is a function from state to a Lit template. A component is such a function, which takes
 * data and callbacks. All render into the page itself, with no shadow root, so that one style sheet
 * reaches them and a picture of the page includes them.
 */

import { effect } from "@preact/signals-core";
import { type ElementPart, html, noChange, render, type TemplateResult } from "lit";
import { AsyncDirective } from "lit/async-directive.js";
import { Directive, directive } from "lit/directive.js";

/** What a template can hold. A string is always text, and never markup. */
export type Content = TemplateResult | Node | string | null | undefined | readonly Content[];

/**
 * Shows a view in `host` at once, and again whenever a signal that it reads has changed.
 * Elements that stay keep their focus and their typed text.
 * @returns a way to stop
 */
export const mount = (host: HTMLElement | SVGElement, view: () => Content) =>
  effect(() => void render(view(), host as HTMLElement));

/** The same, just before an element of the page's template, and not within it. */
export const mountBefore = (next: HTMLElement, view: () => Content) =>
  effect(() => void render(view(), next.parentElement as HTMLElement, { renderBefore: next }));

/**
 * A part of a view that follows its own signals, so that a change to them redraws this part alone.
 * It is for what changes often within something large, such as the outlines over a grid.
 */
export const follow = directive(
  class extends AsyncDirective {
    #view: () => unknown = () => null;
    #stop = () => {};

    render(view: () => unknown) {
      this.#view = view;
      this.#stop();
      let first: { content: unknown } | undefined;
      this.#stop = effect(() => {
        const content = view();
        if (first) this.setValue(content);
        first ??= { content };
      });
      if (!this.isConnected) this.#stop();
      return first?.content;
    }

    disconnected() {
      this.#stop();
    }

    reconnected() {
      this.setValue(this.render(this.#view));
    }
  },
);

/** Makes a field invalid for this reason, or valid if there is none: `<input ${validity(reason)}>`. */
export const validity = directive(
  class extends Directive {
    render(_reason: string) {
      return noChange;
    }

    update({ element }: ElementPart, [reason]: [string]) {
      const field = element as HTMLInputElement;
      if (field.validationMessage !== reason) field.setCustomValidity(reason);
      return noChange;
    }
  },
);

type Styles = Record<string, string | number | undefined>;

/**
 * Sets properties of an element's style, as in `<b ${styles({ "--rows": 3 })}>`. Lit's own `styleMap`
 * writes an attribute, which the content security policy forbids.
 */
export const styles = directive(
  class extends Directive {
    #set: Styles = {};

    render(_styles: Styles) {
      return noChange;
    }

    update({ element }: ElementPart, [wanted]: [Styles]) {
      const { style } = element as HTMLElement;
      for (const name in { ...this.#set, ...wanted })
        if (wanted[name] !== this.#set[name]) style.setProperty(name, String(wanted[name] ?? ""));
      this.#set = wanted;
      return noChange;
    }
  },
);

/** @param path of strokes, in a square of 20 */
export const icon = (path: string) =>
  html`<svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d=${path}></path></svg>`;

export const CROSS = "M5 5l10 10M15 5L5 15";

/** @param label is read aloud, and is its tooltip */
export const iconButton = (id: string, label: string, path: string, press: () => void) =>
  html`<button type="button" id=${id} class="icon-button" aria-label=${label} title=${label}
    @click=${press}>${icon(path)}</button>`;
