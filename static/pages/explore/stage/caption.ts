/** One line about what is under the pointer: a layer's sentence, or a unit's value. */

import { find, setText } from "../../../common/dom.ts";
import { _, decimal, threeFigures } from "../../../common/text.ts";
import { Legend } from "../../../components/legend.ts";
import { setLiveNumber } from "../../../components/live-numbers.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { ActivationCache } from "../activations.ts";
import { captionOf, channelOf, placeOf } from "../captions.ts";
import type { Group } from "../folds.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Selection } from "../store.ts";
import type { Wiring } from "../wiring.ts";

export class Caption {
  #element = find("#caption", HTMLElement);
  #name = find("b", HTMLElement, this.#element);
  #text = find(".text", HTMLElement, this.#element);
  #value = find(".value", HTMLElement, this.#element);
  #legend = new Legend("weights");
  #wiring;
  #activations;
  #about: Selection | null = null;

  constructor(wiring: Wiring, activations: ActivationCache) {
    this.#wiring = wiring;
    this.#activations = activations;
    this.#element.append(this.#legend.element);
  }

  /** @param byWeight whether a unit's edges are coloured by their weights */
  show(about: Selection, layer: Layer & { fold?: Group }, byWeight: boolean) {
    this.#about = about;
    const say = { layer: () => captionOf(layer), filter: channelOf, unit: placeOf }[about.level];
    setText(this.#name, (about.level === "layer" && layer.fold?.id) || layer.name);
    setText(this.#text, say(this.#wiring, about));
    const { signed, weights } = this.#activations;
    const hasEdges =
      byWeight &&
      !this.#activations.derived?.readers &&
      about.level === "unit" &&
      hasFilters(layer);
    this.#legend.element.hidden = !hasEdges;
    if (hasEdges) this.#legend.show(signed, weights.limit(layer), _("edges"));
    this.showValue();
    setText(this.#value, this.#valueText());
  }

  showValue() {
    setLiveNumber(this.#value, this.#valueText());
  }

  #valueText() {
    const about = this.#about;
    const shown = this.#activations.of({ name: about?.layer ?? "" });
    const value = about?.level === "unit" ? shown.value(about) : undefined;
    if (value === undefined) return "";
    return shown === this.#activations ? decimal(value) : threeFigures(value);
  }
}
