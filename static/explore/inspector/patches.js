/** The nine patches of the samples that excite a filter most. They do not depend on the drawing. */

import { mixColours } from "../../common/colours.js";
import { make } from "../../common/dom.js";
import { reasonFor } from "../../common/errors.js";
import { LatestTask } from "../../common/tasks.js";
import { _, decimal } from "../../common/text.js";
import { tileOf } from "../../common/tiles.js";
import { isPairs } from "../visible-layers.js";
import { Preferred } from "./preferred.js";

/** @import {Engine, Patch} from "../../engine/engine.js" */
/** @import {Store} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */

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

  /**
   * @param {{engine: Engine, wiring: Wiring, store: Store}} parts
   * @param {(layer: string, patch: Patch) => void} open
   */
  constructor({ engine, wiring, store }, open) {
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

  /**
   * @param {string} layer
   * @param {number} index
   */
  #show(layer, index) {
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

  /**
   * @param {string} layer
   * @param {Patch} patch
   */
  #button(layer, patch) {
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

/**
 * @param {number[][][]} pixels one channel, or red, green and blue, as the network receives them
 * @param {Wiring} wiring
 * @returns {Node[]}
 */
function pictureOf(pixels, wiring) {
  if (!pixels[0].length) return [];
  const image = new ImageData(pixels[0][0].length, pixels[0].length);
  mixColours(pixels.flat(2), image.width * image.height, wiring, image);
  return [tileOf(image, SIDE)];
}
