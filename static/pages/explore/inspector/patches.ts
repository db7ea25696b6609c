/** The nine patches of the samples that excite a filter most. They do not depend on the drawing. */

import { mixColours } from "../../../common/colours.ts";
import { make } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _, decimal } from "../../../common/text.ts";
import { tileOf } from "../../../components/tiles.ts";
import type { Engine, Patch } from "../../../engine/engine.ts";
import type { Store } from "../store.ts";
import { isPairs } from "../visible-layers.ts";
import type { Wiring } from "../wiring.ts";
import { Preferred } from "./preferred.ts";

const SIDE = 70;

export class Patches {
  #list = make("div", "patches");
  #note = make("p", "note");
  element = make("section", "", make("h3", "", _("What excites it most")), this.#list, this.#note);
  #preferred;

  #engine;
  #wiring;
  #open;
  #shown = "";
  /** The first search takes a while, and a request for each filter would use up every connection. */
  #task = new LatestTask();

  constructor(
    { engine, wiring, store }: { engine: Engine; wiring: Wiring; store: Store },
    open: (layer: string, patch: Patch) => void,
  ) {
    this.#wiring = wiring;
    this.#engine = engine;
    this.#open = open;
    this.#preferred = new Preferred(engine);
    this.#list.before(this.#preferred.element);
    const update = () => {
      const { selection, edits, backward } = store.state;
      // The patches are those of the network as it was trained, going forwards.
      const isFilter = selection?.level === "filter" && !isPairs(wiring.layer(selection.layer));
      const isShown = isFilter && !edits.length && !backward;
      this.element.hidden = !isShown;
      this.#preferred.turnTo(isShown ? [selection.layer, wiring.channelOf(selection)] : null);
      if (isShown) this.#show(selection.layer, wiring.channelOf(selection));
      else if (!this.#list.children.length) this.#shown = ""; // It will be asked for again.
    };
    store.catchUp(update);
  }

  #show(layer: string, index: number) {
    const key = `${layer} ${index}`;
    if (key === this.#shown) return;
    this.#shown = key;
    this.#list.replaceChildren();
    this.#note.textContent = _("Searching the samples…");
    this.#task.run(
      async () => {
        if (key !== this.#shown) return;
        const patches = await this.#engine.patches(layer, index, SIDE);
        if (key !== this.#shown) return;
        this.#list.replaceChildren(...patches.map((patch) => this.#button(layer, patch)));
        this.#note.textContent = _("The strongest patches of the samples. Press one to open it.");
      },
      (error) => {
        if (key === this.#shown) this.#note.textContent = reasonFor(error);
      },
    );
  }

  #button(layer: string, patch: Patch) {
    const button = make(
      "button",
      "",
      ...pictureOf(patch.pixels, this.#wiring),
      make("span", "", decimal(patch.value)),
    );
    button.title = _("Sample %(label)s", { label: patch.label });
    button.addEventListener("click", () => this.#open(layer, patch));
    return button;
  }
}

/** @param pixels one channel, or red, green and blue, as the network receives them */
function pictureOf(pixels: number[][][], wiring: Wiring): Node[] {
  if (!pixels[0].length) return [];
  const image = new ImageData(pixels[0][0].length, pixels[0].length);
  mixColours(pixels.flat(2), image.width * image.height, wiring, image);
  return [tileOf(image, SIDE)];
}
