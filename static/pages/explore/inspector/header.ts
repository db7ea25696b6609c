/** The inspector's controls: which layer, how closely, and which map, row and column. */

import { sizeOf } from "../../../common/arrays.ts";
import { breakable, find, setText } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { placeOnGrid, queriesOf, shapeAsMaps } from "../../../engine/maps.ts";
import { isMaps } from "../../../engine/reads.ts";
import { hasFilters, kindOf } from "../kinds/kinds.ts";
import type { Moves } from "../moves.ts";
import { LEVELS, type Selection, type Store } from "../store.ts";
import type { Wiring } from "../wiring.ts";

export class Header {
  #name = find("#inspector-name", HTMLElement);
  #filterTab = find("#filter-tab", HTMLElement);
  #problem = find("#place-problem", HTMLElement);
  #levels = LEVELS.map((level) => find(`[name=level][value=${level}]`, HTMLInputElement));
  #turns = [find("#earlier", HTMLButtonElement), find("#later", HTMLButtonElement)];
  #steppers = [...document.querySelectorAll("#place .stepper")].map((element) => ({
    element,
    label: find("label", HTMLElement, element),
    input: find("input", HTMLInputElement, element),
  }));
  #store;
  #wiring;
  #moves;

  constructor(store: Store, wiring: Wiring, moves: Moves) {
    this.#store = store;
    this.#wiring = wiring;
    this.#moves = moves;
    this.#levels.forEach((radio, i) => {
      radio.addEventListener("change", () => {
        const { selection } = store.state;
        if (selection) store.select({ ...selection, level: LEVELS[i] });
      });
    });
    this.#turns.forEach((button, i) => {
      button.addEventListener("click", () => moves.toLayer(2 * i - 1));
    });
    this.#steppers.forEach(({ element, input }, axis) => {
      input.addEventListener("change", () => this.#type(axis, input));
      element.querySelectorAll("button").forEach((button, i) => {
        button.addEventListener("click", () => moves.along(axis, 2 * i - 1));
      });
    });
  }

  show(selection: Selection) {
    const { level } = selection;
    const layer = this.#wiring.layer(selection.layer);
    const maps = isMaps(layer) || !!layer.tokens;
    if (this.#name.textContent !== layer.name) {
      this.#name.replaceChildren(...breakable(layer.name));
    }
    setText(
      this.#filterTab,
      kindOf(layer).hasKernels
        ? _("Filter")
        : hasFilters(layer)
          ? _("Weights")
          : maps
            ? _("Map")
            : _("Patches"),
    );
    for (const radio of this.#levels) radio.checked = radio.value === level;
    this.#turns.forEach((button, i) => {
      button.ariaDisabled = String(!this.#moves.neighbour(2 * i - 1));
    });
    const indices = this.#placeOf(selection);
    const sizes = maps ? shapeAsMaps(layer) : [sizeOf(layer.shape)];
    const heads = sizes.with(0, sizes[0] / queriesOf(layer));
    const count = { layer: 0, filter: 1, unit: indices.length }[level];
    this.#steppers.forEach(({ element, input }, axis) => {
      element.toggleAttribute("hidden", axis >= count);
      if (axis < count) Object.assign(input, { max: heads[axis] - 1, value: indices[axis] });
    });
    setText(
      this.#steppers[0].label,
      queriesOf(layer) > 1 ? _("Head") : maps ? _("Map") : _("Unit"),
    );
    setText(this.#problem, "");
  }

  #placeOf({ layer: name, at }: Selection) {
    const layer = this.#wiring.layer(name);
    const [map, ...cell] = isMaps(layer) || layer.tokens ? placeOnGrid(layer, at) : [at];
    return [Math.floor(map / queriesOf(layer)), ...cell];
  }

  #type(axis: number, input: HTMLInputElement) {
    const { selection } = this.#store.state;
    if (!selection) return;
    if (!input.validity.valid) {
      const name = this.#steppers[axis].label.textContent ?? "";
      setText(
        this.#problem,
        _("%(name)s: use a whole number from 0 to %(last)s.", { name, last: input.max }),
      );
      return;
    }
    const now = this.#placeOf(selection)[axis];
    setText(this.#problem, "");
    this.#moves.along(axis, input.valueAsNumber - now);
  }
}
