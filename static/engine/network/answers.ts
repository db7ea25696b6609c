/** What the page can work out about one network, on the main thread or in the worker. */

import type { Tensor } from "../../common/arrays.ts";
import { isEqual } from "../../common/equal.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import type { Digit } from "../digits.ts";
import type { Step } from "../ops/types.ts";
import type { Fitted } from "../pictures/fit.ts";
import type { Transform } from "../pictures/input.ts";
import type { Aim, Query } from "../types.ts";
import { attribution } from "./attribution.ts";
import { fool } from "./fooling.ts";
import { histogramOf } from "./histogram.ts";
import { gradientsOf, type Update, updated } from "./loss.ts";
import { moved, shifts } from "./moves.ts";
import { narrowed } from "./narrowing.ts";
import { type Edit, edited, layerOf, type Network, weightsOf } from "./network.ts";
import { copyOf, load, passOn, stepOf } from "./pass.ts";
import { read } from "./reading.ts";
import { accuracy } from "./samples.ts";
import { channelOf, filterMapsOf, workingOf } from "./working.ts";

export type Changes = { edits?: Edit[]; updates?: Update[] };
/** An input as the network receives it, with the user's changes to the network. */
export type Trial = { input: Fitted; changes: Changes };

/** No answer holds a view of the heap. */
export class Answers {
  #trained;
  /** Several questions in a row are about one trial, which then needs one pass. */
  #last: { changes: Changes; network: Network; input?: Fitted };

  constructor(trained: Network) {
    this.#trained = trained;
    this.#last = { changes: {}, network: trained };
  }

  /** Refuses a network that the browser has no room for. */
  prepare() {
    load(this.#trained);
  }

  weight({ updates = [], edits }: Changes, layer: string, index?: number) {
    const weight = weightsOf(updated(this.#trained, updates, edits), layer).weight as Tensor;
    return copyOf(index === undefined ? weight : (channelOf(weight, index) as Tensor));
  }

  predict(trial: Trial) {
    return read(...this.#opened(trial)).prediction;
  }

  activations(trial: Trial, query?: Query) {
    const opened = this.#opened(trial);
    const { prediction } = read(...opened);
    const { outputs } = passOn(...opened);
    return { prediction, ...narrowed(outputs, entriesOf(query?.layers, outputs)) };
  }

  gradients(trial: Trial, { label, layers, with_weights: withWeights }: Query) {
    const pass = passOn(...this.#opened(trial));
    const { loss, grads, weights } = gradientsOf(pass, Number(label), withWeights !== "false");
    const parts = entriesOf(layers, grads).flatMap((entry) => {
      const [name, channels = ""] = entry.split(":");
      const own = [`${name}.weight`, `${name}.bias`].filter((key) => weights.has(key));
      const learned = narrowed(
        weights,
        own.map((key) => `${key}:${channels}`),
      );
      return [...narrowed(grads, [entry]).tensors, ...learned.tensors];
    });
    return { loss, tensors: new Map(parts) };
  }

  histogram(trial: Trial, name: string) {
    const { layer, y } = this.#step(trial, name);
    return histogramOf((y as Tensor).values, layer);
  }

  working(trial: Trial, name: string, unit: number[]) {
    return workingOf(this.#trained.layers, this.#step(trial, name), unit);
  }

  filterMaps(trial: Trial, name: string, index: number, query: Query = {}) {
    return filterMapsOf(this.#trained.layers, this.#step(trial, name), index, query);
  }

  moved(trial: Trial, transform: Transform, names: string[]) {
    return moved(...this.#opened(trial), transform, names);
  }

  // These are jobs, for the worker.

  shifts(trial: Trial, transform: Transform, query: any) {
    return shifts(...this.#opened(trial), transform, query);
  }

  attribution(trial: Trial, query: any) {
    return attribution(...this.#opened(trial), query);
  }

  fool(trial: Trial, aim: Aim) {
    return fool(...this.#opened(trial), aim);
  }

  accuracy(changes: Changes, digits: Digit[]) {
    return accuracy(this.#networkWith(changes), digits);
  }

  #networkWith(changes: Changes): Network {
    const { edits, updates } = changes;
    const known = this.#last.changes;
    if (!isEqual(edits, known.edits) || !isEqual(updates, known.updates))
      this.#last = {
        changes,
        network: edited(updated(this.#trained, updates ?? [], edits), edits),
      };
    return this.#last.network;
  }

  #opened({ input, changes }: Trial): [Network, Fitted] {
    const network = this.#networkWith(changes);
    const known = this.#last.input;
    const isKnown = known && isEqual(known.placement, input.placement) && areAlike(known, input);
    this.#last.input = isKnown ? known : input;
    return [network, this.#last.input];
  }

  #step(trial: Trial, name: string): Step {
    const pass = passOn(...this.#opened(trial));
    const step = stepOf(pass, layerOf(pass.network, name));
    if (step.y.values.every(Number.isFinite)) return step;
    throw new Refusal(_("On this input, layer %(name)s overflows or is undefined.", { name }));
  }
}

function areAlike({ values: a }: Tensor, { values: b }: Tensor) {
  for (let i = 0; a !== b && i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

const entriesOf = (layers: Query[string], all: Map<string, Tensor>): string[] =>
  layers ? String(layers).split(",") : [...all.keys()];
