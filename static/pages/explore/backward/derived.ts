/** What the layers show in place of their values: gradients, or the change that a step made. */

import { sizeOf, type Tensor } from "../../../common/arrays.ts";
import { limitOf, limitOfMost } from "../../../common/colours.ts";
import { signedScale } from "../../../common/palette.ts";
import { _ } from "../../../common/text.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
import {
  filterGradient,
  gradientWorking,
  type Question,
} from "../../../engine/network/gradient-working.ts";
import { readersOf, weightsOn } from "../../../engine/network/readers.ts";
import { ActivationCache, type Links } from "../activations.ts";
import type { Found } from "../inspector/inspector.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Selection } from "../store.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import { isSmall } from "../weights.ts";
import type { Unit } from "../wiring.ts";
import { filterPanel, layerPanel, unitPanel } from "./panels.ts";
import type { Parts } from "./pass.ts";

/** Weights that are drawn as red, green and blue have this share of them within their scale. */
const COLOUR_SHARE = 0.98;

/** Its numbers may be of any size, so a layer's usual scale says nothing about them. */
const unscaled = (visible: VisibleLayer) => ({ ...visible, typical_peak: 0, fixed_scale: false });

export class Derived extends ActivationCache {
  key = [_("Red: the step raised it"), _("Blue: the step lowered it")];
  /** The units that its edges lead to, if not its inputs. */
  readers: ((unit: Unit) => Links) | undefined;
  /** In place of the usual panel. */
  explain: ((selection: Selection) => Promise<Found> | undefined) | undefined;
  #tensors;

  /** @param tensors for those, and as in `conv1.weight` for their filters */
  constructor(parts: Parts, asked: VisibleLayer[], tensors: Map<string, Tensor>) {
    super(parts, parts.activations.weights);
    this.#tensors = tensors;
    this.take({ tensors, asked: asked.map(unscaled) });
  }

  /** @param name of a layer */
  covers(name: string) {
    return this.#tensors.has(name);
  }

  get kernels() {
    const own = ({ name }: { name: string }) =>
      this.#tensors.get(`${name}.weight`)?.values ?? new Float32Array();
    return {
      version: this,
      from: (layer: any, index: number): Float32Array =>
        own(layer).subarray(index * sizeOf(layer.weight_shape.slice(1))),
      limit: (layer: { name: string }) => limitOf(own(layer)),
      colourLimit: (layer: { name: string }) => limitOfMost(own(layer), COLOUR_SHARE),
    };
  }

  scale(_layer: unknown, isDark?: boolean) {
    return signedScale(isDark);
  }

  limits(visible: VisibleLayer) {
    return super.limits(unscaled(visible));
  }
}

export class Gradients extends Derived {
  key = [_("Purple: more raises the loss"), _("Green: more lowers the loss")];
  #parts;
  #question;

  constructor(
    parts: Parts,
    asked: VisibleLayer[],
    tensors: Map<string, Tensor>,
    question: Question,
  ) {
    super(parts, asked, tensors);
    this.#parts = parts;
    this.#question = question;
  }

  get signed() {
    return gradientScale();
  }

  scale(_layer: unknown, isDark?: boolean) {
    return gradientScale(isDark);
  }

  /** A unit's gradient comes from those that read it. */
  readers: Derived["readers"] = (unit) => {
    const { wiring, activations } = this.#parts;
    const own = wiring.indicesOf(unit);
    const later = this.#question.layers.filter(
      ({ sources, kind }) =>
        sources.includes(unit.layer) && kind !== "other" && !wiring.layer(unit.layer).tokens,
    );
    const links = later.flatMap((layer) => {
      const indices = readersOf(layer, layer.sources.indexOf(unit.layer), own);
      const weights = hasFilters(layer) && activations.weights.from(layer, 0);
      const isWhole = weights && weights.length === sizeOf(layer.weight_shape);
      const slopes = isWhole ? weightsOn(layer, weights, indices[0], own[0]) : [];
      const limit = activations.weights.limit(layer);
      return wiring
        .unitsIn({ layer: layer.name, indices })
        .map((reader, i) => ({ unit: reader, share: slopes[i] / limit || 0 }));
    });
    return { links, isWeighted: links.some(({ share }) => share) };
  };

  explain: Derived["explain"] = (selection) => {
    const layer = this.#question.layers.find(({ name }) => name === selection.layer);
    return layer && this.#explain(layer, selection);
  };

  async #explain(layer: Question["layers"][0], selection: Selection): Promise<Found> {
    const [question, { wiring }] = [this.#question, this.#parts];
    const unit = wiring.indicesOf(selection);
    if (selection.level === "unit") {
      const working = await gradientWorking(question, layer.name, unit);
      return {
        panel: (context) => unitPanel(context, working),
        value: working.value,
        isGradient: true,
      };
    }
    if (selection.level === "filter") {
      const found = await filterGradient(
        question,
        layer,
        wiring.channelOf(selection),
        selection.weight,
      );
      const choose = (weight: number) => this.#parts.store.select({ ...selection, weight }, "step");
      return { panel: (context) => filterPanel(context, found, choose) };
    }
    const { engine, input, label } = question;
    const { tensors } = await engine.gradients(input, {
      label,
      layers: layer.name,
      with_weights: String(isSmall(layer)),
    });
    return { panel: (context) => layerPanel(context, tensors, question.layers) };
  }
}
