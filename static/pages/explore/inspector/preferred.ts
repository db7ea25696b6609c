/** The input that a filter likes best, shown as the server works it out of noise. */

import { paintPicture } from "../../../common/colours.ts";
import { make, setText } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { ProgressTask } from "../../../components/progress-task.ts";
import type { Engine } from "../../../engine/engine.ts";
import { site } from "../../../engine/site.ts";

export class Preferred {
  #picture = make("div", "picture");
  #button = make("button", "button");
  #progress = new ProgressTask(_("Making its favourite input"));
  element = make(
    "div",
    "preferred",
    this.#picture,
    make(
      "div",
      "",
      make("p", "note", _("Start from noise, and nudge the picture to raise this value.")),
      this.#button,
      this.#progress.element,
    ),
  );

  #filter: [layer: string, index: number] | null = null;
  #seed = 0;
  #engine;

  constructor(engine: Engine) {
    this.#engine = engine;
    this.element.hidden = !!site.baseModel; // No server has a network that was trained in the page.
    this.#button.addEventListener("click", () => this.#make());
  }

  turnTo(filter: [layer: string, index: number] | null) {
    if (String(filter) === String(this.#filter)) return;
    [this.#filter, this.#seed] = [filter, 0];
    this.#progress.cancel();
    this.#picture.replaceChildren();
    setText(this.#button, _("Make its favourite input"));
  }

  #make() {
    const [filter, seed] = [this.#filter, this.#seed++];
    if (!filter) return;
    const about = { role: "img", ariaLabel: _("The input that it likes best") };
    const preview = Object.assign(make("img", ""), { alt: about.ariaLabel });
    this.#progress.run(async (next) => {
      const { signal, report } = next();
      const show: typeof report = (share, src) => {
        report(share);
        if (src) this.#picture.replaceChildren(Object.assign(preview, { src }));
      };
      const made = await this.#engine.preferred(...filter, { seed }, { signal, report: show });
      const { top, left, bottom, right } = made.region;
      const part = made.values.map((plane) =>
        plane.slice(top, bottom + 1).map((row) => row.slice(left, right + 1)),
      );
      const shape = [part.length, bottom + 1 - top, right + 1 - left];
      const canvas = paintPicture(make("canvas", ""), {
        shape,
        values: Float32Array.from(part.flat(2)),
      });
      this.#picture.replaceChildren(Object.assign(canvas, about));
      setText(this.#button, _("Again, from other noise"));
    });
  }
}
