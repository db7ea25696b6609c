/** What only a user's own model brings: its example, its data's health, or a picture as output. */

import { html, render } from "lit";
import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { OutputPicture } from "../../../components/input/output.ts";
import type { Sample } from "../../../engine/engine.ts";
import type { Parts } from "../parts.ts";
import { connectHealth } from "./health.ts";
import { followTruth } from "./truth.ts";

export async function startOwn(parts: Parts, [first]: Sample[]) {
  const { engine, graph, store } = parts;
  if (first.origin === "example") showExample(await engine.sampleUrl(first.id));
  if (graph.data) {
    connectHealth(parts);
    followTruth(parts);
  }
  if (graph.classes.length) return;
  const output = new OutputPicture(engine, graph, (unit) =>
    store.select({ ...unit, level: "unit" }),
  );
  parts.subject.subscribe((subject) => subject && output.show(subject.input));
}

/** Beside the input, a picture of the kind that the model was trained on shows whether they match. */
function showExample(url: string) {
  const example = html`<figure class="example">
    <img src=${url} alt=""><figcaption>${_("The model’s own sample")}</figcaption>
  </figure>`;
  render(example, find('[data-layer="input"] .planes', HTMLElement));
}
