/** One button for each label; each press opens that label's next sample. */

import { make } from "../../common/dom.ts";
import { _ } from "../../common/text.ts";
import type { Engine, Sample } from "../../engine/engine.ts";
import type { InputPanel } from "./panel.ts";

export function sampleButtons(
  engine: Engine,
  samples: Sample[],
  inputPanel: InputPanel,
): HTMLElement[] {
  const rank = (label: string) => (/^\d$/.test(label) ? Number(label) : -1);
  const labels = [...new Set(samples.map(({ label }) => label))];
  return labels
    .sort((a, b) => rank(a) - rank(b))
    .map((label) => {
      const own = samples.filter((sample) => sample.label === label);
      const face = Object.assign(make("img", ""), {
        draggable: false,
      });
      inputPanel.answered.then(async () => (face.src = await engine.sampleUrl(own[0].id)));
      face.alt = _("Sample %(label)s", { label });
      const button = make("button", "", face);
      button.type = "button";
      button.title = own.length > 1 ? _("A sample from MNIST. Press again for another.") : face.alt;
      let presses = 0;
      button.addEventListener("click", () => inputPanel.openSample(own[presses++ % own.length]));
      return button;
    });
}
