/** The backward pass in Explore: works out what its controls ask for, with each reading. */

import { computed, effect } from "@preact/signals-core";
import { folded, ranking, type Tensor } from "../../../common/arrays.ts";
import { Refusal } from "../../../common/errors.ts";
import { reducedMotion } from "../../../common/motion.ts";
import { _ } from "../../../common/text.ts";
import type { Nudged } from "../../../engine/engine.ts";
import { requireNoFrame } from "../../../engine/frame.ts";
import { withGradient } from "../../../engine/network/gradient-working.ts";
import type { Layer } from "../../../engine/ops/types.ts";
import type { Fetched } from "../activations.ts";
import { changesOf } from "../edits/edits.ts";
import type { SavedChanges } from "../edits/saved.ts";
import type { Parts } from "../parts.ts";
import type { Backward } from "../store.ts";
import { entryOf, type VisibleLayer } from "../visible-layers.ts";
import { kernelsOf } from "../weights.ts";
import { Bar } from "./bar.ts";
import { Changes, Gradients } from "./derived.ts";
import { MOST_STEPS, USUAL } from "./link.ts";

type Given = Parts & { savedChanges: SavedChanges };

/** The gradient takes this long to be seen flowing back through all the layers. */
const FLOW_MS = 900;

export class BackwardPass {
  #parts;
  #bar;
  /** Those that have a gradient. */
  #layers: Layer[];
  /** What was last shown. */
  #input: object = {};
  #fooled: { key: unknown[]; nudged: Nudged & { input: object } } | null = null;
  #isFlowDue = false;
  /** As it was when it was switched off, so that its steps come back. */
  #closed: Backward | null;

  constructor(parts: Given, closed: Backward | null) {
    this.#closed = closed;
    this.#parts = parts;
    this.#layers = withGradient(parts.wiring.layers, parts.graph) as Layer[];
    this.#bar = new Bar(parts, { step: () => this.#step(), fool: () => this.fool() });
    const showsGradients = computed(() => parts.store.get("backward")?.shows === "gradients");
    effect(() => {
      if (showsGradients.value) this.#isFlowDue = true;
    });
    parts.subject.subscribe(() => this.#flow());
  }

  /** @param label the class that was read */
  toggle(label: number) {
    const { store } = this.#parts;
    const kept = this.#closed?.steps.length ? this.#closed : { ...USUAL, label };
    this.#closed = store.state.backward;
    this.#parts.savedChanges.saveResting(this.#closed);
    store.update({ backward: this.#closed ? null : kept, tour: null });
  }

  /** Aims at the likeliest class but one. */
  fool() {
    const { store, subject, truth } = this.#parts;
    const [answer = 0, rival = 0] = ranking(subject.value?.prediction.probabilities ?? []);
    if (!store.state.backward) this.toggle(truth ?? answer);
    const backward = store.state.backward as Backward;
    store.update({ backward: { ...backward, fool: rival, shows: "values" } });
  }

  /** @param given what is on the pad */
  async fetch(given: object): Promise<Fetched & { input: object }> {
    const { engine, wiring, store, activations } = this.#parts;
    const { state } = store;
    const { backward } = state;
    if (!backward) return { ...(await activations.fetch(given, engine.activations)), input: given };
    const { label, shows, steps } = backward;
    const nudged = await this.#nudged(given, backward);
    const inputAt = (when: Backward["shows"]) => ({
      ...(nudged?.input ?? given),
      ...changesOf({ ...state, backward: { ...backward, shows: when } }, wiring),
    });
    const input = inputAt(shows);
    const fetched = await activations.fetch(input, engine.activations).catch((error) => {
      if (!(error instanceof Refusal) || !steps.length) throw error;
      throw new Refusal(
        _("%(reason)s Undo the step, and try a lower rate.", { reason: error.message }),
      );
    });
    const asked = fetched.asked.filter(({ whole }) =>
      this.#layers.some(({ name }) => name === whole.name),
    );
    const { loss, tensors } = await this.#gradients(
      input,
      label,
      shows === "gradients" ? asked : [],
      fetched,
    );
    const lossAt = async (when: Backward["shows"]) =>
      (await this.#gradients(inputAt(when), label, [], fetched)).loss;
    const losses = steps.length ? [await lossAt("before"), await lossAt("values")] : [loss];
    const question = { engine, graph: this.#parts.graph, layers: this.#layers, input, label };
    const derived =
      shows === "gradients"
        ? new Gradients(this.#parts, asked, tensors, question)
        : shows === "change"
          ? await this.#change(fetched, input, inputAt("before"))
          : undefined;
    // The frame on the pad is that of the drawing itself.
    const { placement } = nudged ? await engine.predict(given) : fetched.prediction;
    const last = steps.at(-1);
    const isOwnStep =
      last?.label === label && String(last.pixels) === String(await this.#pixelsOf(input));
    this.#input = input;
    this.#bar.show({ losses, isOwnStep }, nudged);
    return { ...fetched, prediction: { ...fetched.prediction, placement }, derived, input };
  }

  /** The loss, and the gradients of the maps and kernels on show. */
  async #gradients(input: object, label: number, shown: VisibleLayer[], fetched: Fetched) {
    const ask = (layers: string | undefined, withWeights: boolean) => {
      const query = { label, layers, dtype: "mixed", grid: "true" };
      return this.#parts.engine.gradients(input, { ...query, with_weights: String(withWeights) });
    };
    const found = await ask(entriesFor(shown, fetched) || this.#layers.at(-1)?.name, false);
    // A layer's kernels may be drawn without all of their maps.
    const kernels = shown.filter((visible) => kernelsOf(visible, "closeup"));
    if (!kernels.length) return found;
    const { tensors } = await ask(kernels.map(({ name }) => `${name}::1`).join(), true);
    return { ...found, tensors: new Map([...tensors, ...found.tensors]) };
  }

  /** Nudging takes many passes, and waits for the pen to lift. */
  async #nudged(given: object, { fool: target, nudge: size, steps }: Backward) {
    const { engine, wiring, store, inputPanel } = this.#parts;
    if (target === null || inputPanel.isDrawing) return null;
    const key = [given, target, size, steps];
    if (this.#fooled?.key.every((part, i) => part === key[i])) return this.#fooled.nudged;
    const { state } = store;
    const { scene } = inputPanel.request;
    const isWanted = () =>
      store.state.backward?.fool === target &&
      store.state.backward.nudge === size &&
      inputPanel.request.scene === scene;
    const changes = changesOf({ ...state, backward: { ...USUAL, label: target, steps } }, wiring);
    const stop = new AbortController();
    const report = (share: number) => (isWanted() ? this.#bar.showNudging(share) : stop.abort());
    report(0);
    const nudged = await engine
      .fool({ ...given, ...changes }, { target, size }, { signal: stop.signal, report })
      .catch((error) => (stop.signal.aborted ? null : Promise.reject(error)));
    if (!nudged || !isWanted()) return null;
    // Whoever reads it adds the edits and steps that they want.
    const { shape, values } = nudged.pictures[2];
    const input = { tensor: folded([...values], shape) };
    this.#fooled = { key, nudged: { ...nudged, input } };
    return this.#fooled.nudged;
  }

  /** Each map and kernel after the last step, less what it was before. */
  async #change(fetched: Fetched, after: object, before: object) {
    const { asked, tensors: now } = fetched;
    const { engine } = this.#parts;
    const { tensors: was } = await engine.activations(before, {
      layers: entriesFor(asked, fetched),
    });
    const less = (one: Tensor, other?: Tensor): Tensor => ({
      ...one,
      values: one.values.map((value, i) => value - (other?.values[i] ?? 0)),
    });
    const tensors = new Map([...now].map(([name, own]) => [name, less(own, was.get(name))]));
    tensors.delete(this.#parts.wiring.input.name); // No step changes it.
    for (const { name } of asked.filter((visible) => kernelsOf(visible, "closeup"))) {
      const [a, b] = await Promise.all(
        [after, before].map((own) => engine.weight(name, undefined, undefined, own)),
      );
      tensors.set(`${name}.weight`, less(a, b));
    }
    return new Changes(this.#parts, asked, tensors);
  }

  /** A step keeps its input, so that a link can take it again. Four decimals keep the link short. */
  async #pixelsOf(input: object) {
    const { name } = this.#parts.wiring.input;
    const { tensors } = await this.#parts.engine.activations(input, { layers: name });
    return Array.from(tensors.get(name)?.values ?? [], (value) => Number(value.toFixed(4)));
  }

  async #step() {
    const { store } = this.#parts;
    requireNoFrame(this.#input);
    const pixels = await this.#pixelsOf(this.#input);
    const { backward } = store.state;
    if (!backward) return;
    if (backward.steps.length === MOST_STEPS)
      throw new Refusal(
        _("This page takes %(most)s steps at most. The Train page takes thousands.", {
          most: MOST_STEPS,
        }),
      );
    const { label, rate, steps, shows } = backward;
    const next = {
      steps: [...steps, { pixels, label, rate }],
      shows: shows === "before" ? "values" : shows,
    };
    store.update({ backward: { ...backward, ...next } });
  }

  #flow() {
    const { activations, visibleLayers } = this.#parts;
    if (!this.#isFlowDue || !(activations.derived instanceof Gradients)) return;
    this.#isFlowDue = false;
    if (reducedMotion.matches) return;
    for (const [i, { name }] of visibleLayers.layers.toReversed().entries()) {
      const each = FLOW_MS / visibleLayers.layers.length;
      document
        .querySelector(`layer-view[data-layer="${CSS.escape(name)}"] canvas`)
        ?.animate(
          { opacity: [0.08, 1] },
          { delay: i * each, duration: 2 * each, fill: "backwards" },
        );
    }
  }
}

/** These name the very channels that a reading chose as the most active. */
const entriesFor = (layers: VisibleLayer[], { channels }: Fetched): string =>
  layers
    .map((one) =>
      entryOf({ ...one, among: undefined, channels: channels?.[one.name] ?? one.channels }),
    )
    .join();
