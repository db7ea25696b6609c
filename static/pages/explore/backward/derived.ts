/** What the layers show in place of their values: gradients, or the change that a step made. */

import { sizeOf, type Tensor } from "../../../common/arrays.ts";
import { limitOf, limitOfMost } from "../../../common/colours.ts";
import { signedScale } from "../../../common/palette.ts";
import { _ } from "../../../common/text.ts";
import { gradientScale } from "../../../components/gradient-colours.ts";
import type { Layer } from "../../../engine/engine.ts";
import type { Question } from "../../../engine/network/gradient-working.ts";
import { readersOf, weightsOn } from "../../../engine/network/readers.ts";
import { ActivationCache, type Derived, type Links } from "../activations.ts";
import { hasFilters } from "../kinds/kinds.ts";
import type { Parts } from "../parts.ts";
import type { VisibleLayer } from "../visible-layers.ts";
import type { Unit } from "../wiring.ts";

/** Weights that are drawn as red, green and blue have this share of them within their scale. */
const COLOUR_SHARE = 0.98;

/** Its numbers may be of any size, so a layer's usual scale says nothing about them. */
const unscaled = (visible: VisibleLayer) => ({ ...visible, typical_peak: 0, fixed_scale: false });

/** How much each value and weight changes: by the last step, or as a gradient. */
export class Changes extends ActivationCache implements Derived {
  key = [_("Red: the step raised it"), _("Blue: the step lowered it")];
  #tensors;

  /** @param tensors for those, and as in `conv1.weight` for their filters */
  constructor(parts: Parts, asked: VisibleLayer[], tensors: Map<string, Tensor>) {
    super(parts, parts.activations.weights);
    this.#tensors = tensors;
    this.take({ tensors, asked: asked.map(unscaled) });
  }

  covers(name: string) {
    return this.#tensors.has(name);
  }

  get kernels() {
    const own = ({ name }: { name: string }) =>
      this.#tensors.get(`${name}.weight`)?.values ?? new Float32Array();
    return {
      version: this,
      from: (layer: Layer, index: number) =>
        own(layer).subarray(index * sizeOf(layer.weight_shape?.slice(1) ?? [])),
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

export class Gradients extends Changes {
  key = [_("Purple: more raises the loss"), _("Green: more lowers the loss")];
  /** What the inspector needs to explain them. */
  question;
  #parts;

  constructor(
    parts: Parts,
    asked: VisibleLayer[],
    tensors: Map<string, Tensor>,
    question: Question,
  ) {
    super(parts, asked, tensors);
    this.#parts = parts;
    this.question = question;
  }

  get signed() {
    return gradientScale();
  }

  scale(_layer: unknown, isDark?: boolean) {
    return gradientScale(isDark);
  }

  /** A unit's gradient comes from those that read it. */
  readers(unit: Unit): Links {
    const { wiring, activations } = this.#parts;
    const own = wiring.indicesOf(unit);
    const later = this.question.layers.filter(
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
  }
}
