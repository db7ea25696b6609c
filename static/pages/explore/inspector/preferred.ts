/** The input that a filter likes best, shown as the server works it out of noise. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { _ } from "../../../common/text.ts";
import { note } from "../../../components/notice.ts";
import { type Picture, painted, pictureOf } from "../../../components/paint.ts";
import { ProgressTask } from "../../../components/progress-task.ts";
import type { Engine } from "../../../engine/engine.ts";
import { site } from "../../../engine/site.ts";
import { watch } from "../../../state/store.ts";

export type Filter = [layer: string, index: number];

export class Preferred {
  #progress = new ProgressTask(_("Making its favourite input"));
  /** A text is the address of a preview. */
  #picture = signal<Picture | string | null>(null);
  #hasMade = signal(false);
  #seed = 0;
  #engine;
  #filter;

  constructor(engine: Engine, filter: () => Filter | null) {
    this.#engine = engine;
    this.#filter = filter;
    watch(
      () => String(filter()),
      () => {
        this.#progress.cancel();
        this.#picture.value = null;
        this.#hasMade.value = false;
        this.#seed = 0;
      },
    );
  }

  view() {
    // No server has a network that was trained in the page.
    if (site.baseModel || !this.#filter()) return null;
    const picture = this.#picture.value;
    const label = _("The input that it likes best");
    const shown =
      typeof picture === "string"
        ? html`<img src=${picture} alt=${label}>`
        : picture && html`<canvas role="img" aria-label=${label} ${painted(picture)}></canvas>`;
    const about = _("Start from noise, and nudge the picture to raise this value.");
    return html`<div class="preferred">
      ${shown && html`<div class="picture">${shown}</div>`}
      <div>
        ${shown && note(about)}
        <button class="button" title=${about} @click=${() => this.#make()}>
          ${this.#hasMade.value ? _("Again, from other noise") : _("Make its favourite input")}
        </button>
        ${this.#progress.element}
      </div>
    </div>`;
  }

  #make() {
    const filter = this.#filter();
    const seed = this.#seed++;
    if (!filter) return;
    this.#progress.run(async (next) => {
      const { signal, report } = next();
      const show: typeof report = (share, preview) => {
        report(share);
        if (preview) this.#picture.value = preview;
      };
      const made = await this.#engine.preferred(...filter, { seed }, { signal, report: show });
      const { top, left, bottom, right } = made.region;
      const part = made.values.map((plane) =>
        plane.slice(top, bottom + 1).map((row) => row.slice(left, right + 1)),
      );
      const shape = [part.length, bottom + 1 - top, right + 1 - left];
      this.#picture.value = pictureOf({ shape, values: part.flat(2) });
      this.#hasMade.value = true;
    });
  }
}
