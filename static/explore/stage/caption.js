/** One line about what is under the pointer: a layer's sentence, or a unit's value. */

import { find, setText } from "../../common/dom.js";
import { Legend } from "../../common/legend.js";
import { _, decimal } from "../../common/text.js";
import { captionOf, channelOf, placeOf } from "../captions.js";
import { setFigure } from "../figures.js";

/** @import {Shading} from "../shading.js" */
/** @import {Selection} from "../store.js" */
/** @import {Wiring} from "../wiring.js" */

export class Caption {
  #element = find("#caption", HTMLElement);
  #name = find("b", HTMLElement, this.#element);
  #text = find(".text", HTMLElement, this.#element);
  #value = find(".value", HTMLElement, this.#element);
  #legend = new Legend("weights");
  #wiring;
  #shading;
  /** @type {Selection | null} */
  #about = null;

  /**
   * @param {Wiring} wiring
   * @param {Shading} shading
   */
  constructor(wiring, shading) {
    this.#wiring = wiring;
    this.#shading = shading;
    this.#element.append(this.#legend.element);
  }

  /** @param {Selection} about */
  show(about) {
    this.#about = about;
    const layer = this.#wiring.layer(about.layer);
    const say = { layer: () => captionOf(layer), filter: channelOf, unit: placeOf }[about.level];
    setText(this.#name, layer.name);
    setText(this.#text, say(this.#wiring, about));
    const weights = about.level === "unit" && this.#shading.weights(layer.name);
    this.#legend.element.hidden = !weights;
    if (weights) this.#legend.show(this.#shading.signed, weights.limit, _("edges"));
    this.showValue();
    setText(this.#value, this.#valueText());
  }

  showValue() {
    setFigure(this.#value, this.#valueText());
  }

  #valueText() {
    return this.#about?.level === "unit" ? decimal(this.#shading.value(this.#about)) : "";
  }
}
