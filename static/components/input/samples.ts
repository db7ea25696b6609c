/** The button Example, and one for each label. Each press opens the next of its samples. */

import { html, nothing, render } from "lit";
import { until } from "lit/directives/until.js";
import { find } from "../../common/dom.ts";
import { _ } from "../../common/text.ts";
import type { Engine, Sample } from "../../engine/engine.ts";
import { isFashion } from "../../engine/fashion.ts";
import type { InputPanel } from "./panel.ts";

export function showSamples(engine: Engine, samples: Sample[], inputPanel: InputPanel) {
  const areClothes = isFashion(samples[0]?.id);
  const source = areClothes
    ? _("A sample from Fashion-MNIST. Press again for another.")
    : _("A sample from MNIST. Press again for another.");
  const rank = (label: string) => (/^\d$/.test(label) ? Number(label) : -1);
  const labels = [...new Set(samples.map(({ label }) => label))].sort((a, b) => rank(a) - rank(b));
  const buttons = labels.map((label) => {
    const own = samples.filter((sample) => sample.label === label);
    const name = _("Sample %(label)s", { label });
    const title = own.length > 1 ? source : name;
    // The faces load after the first maps.
    const face = inputPanel.answered.then(() => engine.sampleUrl(own[0].id)).catch(() => nothing);
    let presses = 0;
    const openNext = () => inputPanel.openSample(own[presses++ % own.length]);
    return html`<button type="button" title=${title} @click=${openNext}>
      <img src=${until(face, nothing)} alt=${name} draggable="false">
    </button>`;
  });
  render(buttons, find("#samples", HTMLElement));
  // The page opens with the first.
  let shown = 0;
  const example = document.querySelector<HTMLElement>("#example");
  if (example) example.onclick = () => inputPanel.openSample(samples[++shown % samples.length]);
}
