/** Break it: what the network makes of the drawing, and of the samples, without each first filter. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import type { Tensor } from "../../common/arrays.ts";
import { limitOf } from "../../common/colours.ts";
import { find } from "../../common/dom.ts";
import { signedScale } from "../../common/palette.ts";
import { _, percent, share } from "../../common/text.ts";
import { progressIn, REST_MS } from "../../components/progress-task.ts";
import { tiles } from "../../components/tile.ts";
import { mount, styles } from "../../components/view.ts";
import type { Prediction } from "../../engine/engine.ts";
import { watch } from "../../state/store.ts";
import type { Parts } from "./types.ts";

export const tableOf = () => ({});

export async function start({ engine, graph, subject, compute }: Parts) {
  const list = find("#filters", HTMLElement);
  const layer = list.dataset.layer ?? "";
  const trials = [...list.children].map((_card, filter) => [{ layer, filter, off: true }]);
  const weight = await engine.weight(layer);
  const peak = graph.layers.find(({ name }) => name === layer)?.typical_peak;

  /** With every filter on, and then without each. */
  const accuracies = signal<number[]>([]);
  progressIn("#progress", _("Reading the sample digits")).run(
    async (next) => {
      for (const [i, edits] of [[], ...trials].entries()) {
        const { correct, total } = await engine.accuracy({ edits }, {}, next());
        accuracies.value = accuracies.value.toSpliced(i, 1, correct / total);
      }
    },
    { requests: trials.length + 1 },
  );

  const read = signal<{ maps: Tensor; whole: Prediction; answers: Prediction[] } | null>(null);
  watch(
    () => subject.value,
    (latest) => {
      if (!latest) return;
      const { input, prediction: whole, isDrawing } = latest;
      const job = async () => {
        const [{ tensors }, answers] = await Promise.all([
          engine.activations(input, { layers: layer }),
          Promise.all(trials.map((edits) => engine.predict({ ...input, edits }))),
        ]);
        read.value = { maps: tensors.get(layer) as Tensor, whole, answers };
      };
      compute(job, isDrawing ? REST_MS : 0);
    },
  );

  const tileOf = (tensor: Tensor, index: number, floor = 0) =>
    tiles(tensor, { scale: signedScale(), limit: limitOf(tensor.values, floor) }, 90)[index];
  const accuracy = (place: number) =>
    place in accuracies.value ? share(accuracies.value[place]) : "…";
  mount(find("#whole", HTMLElement), () => accuracy(0));
  for (const [i, card] of [...list.children].entries()) {
    mount(
      find(".pictures", HTMLElement, card),
      () => read.value && [tileOf(weight, i), tileOf(read.value.maps, i, peak)],
    );
    mount(find(".outcome", HTMLElement, card), () => {
      const { whole, answers } = read.value ?? {};
      return html`
        <p><b class="accuracy">${accuracy(i + 1)}</b> ${_("accuracy")}</p>
        <i ${styles({ "--share": accuracies.value[i + 1] })}></i>
        <p class="reads ${answers?.[i].label === whole?.label ? "" : "wrong"}">${answers && said(answers[i])}</p>`;
    });
  }
}

const said = ({ label, probabilities }: Prediction) =>
  probabilities
    ? _("The pad: %(label)s, %(sure)s", {
        label: label ?? "",
        sure: percent(Math.max(...probabilities)),
      })
    : _("No ink");
