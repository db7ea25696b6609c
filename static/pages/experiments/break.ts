/** Break it: what the network makes of the drawing, and of the samples, without each first filter. */

import { limitOf } from "../../common/colours.ts";
import { find, setText } from "../../common/dom.ts";
import { darkTheme, signedScale } from "../../common/palette.ts";
import { _, percent, share } from "../../common/text.ts";
import { ProgressTask, REST_MS } from "../../components/progress-task.ts";
import { tilesOf } from "../../components/tiles.ts";
import type { Parts, Subject, Topic } from "./types.ts";

export async function start({ engine, graph, compute }: Parts): Promise<Topic> {
  const list = find("#filters", HTMLElement);
  const layer = list.dataset.layer ?? "";
  const cards = [...list.children].map((card, filter) => ({
    part: (name: string) => find(`.${name}`, HTMLElement, card),
    edits: [{ layer, filter, off: true }],
  }));
  const weight = await engine.weight(layer);
  const peak = graph.layers.find(({ name }) => name === layer)?.typical_peak;
  const progress = new ProgressTask(_("Reading the sample digits"));
  find("#progress", HTMLElement).append(progress.element);
  progress.run(
    async (next) => {
      const whole = { part: () => find("#whole", HTMLElement), edits: [] };
      for (const { part, edits } of [whole, ...cards]) {
        const { correct, total } = await engine.accuracy({ edits }, {}, next());
        setText(part("accuracy"), share(correct / total));
      }
    },
    { requests: cards.length + 1 },
  );
  let subject: Subject | null = null;

  async function read({ input, prediction }: Subject) {
    const [{ tensors }, answers] = await Promise.all([
      engine.activations(input, { layers: layer }),
      Promise.all(cards.map(({ edits }) => engine.predict({ ...input, edits }))),
    ]);
    const [kernels, maps] = [weight, ...tensors.values()].map((tensor, i) =>
      tilesOf(tensor, { scale: signedScale(), limit: limitOf(tensor.values, i ? peak : 0) }, 90),
    );
    cards.forEach(({ part }, i) => {
      const { label, probabilities } = answers[i];
      part("pictures").replaceChildren(kernels[i], maps[i]);
      part("reads").classList.toggle("wrong", label !== prediction.label);
      const sure = probabilities && percent(Math.max(...probabilities));
      setText(part("reads"), sure ? `${label} · ${sure}` : _("No ink"));
    });
  }

  function show(latest: Subject | null) {
    subject = latest;
    if (latest) compute(() => read(latest), latest.isDrawing ? REST_MS : 0);
  }

  darkTheme.addEventListener("change", () => show(subject));
  return { fields: () => ({}), restore() {}, show };
}
