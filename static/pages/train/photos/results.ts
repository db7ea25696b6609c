/** How both networks did, and what the new last layer goes by. */

import { computed, signal } from "@preact/signals-core";
import { html } from "lit";
import { argmax } from "../../../common/arrays.ts";
import { _, share } from "../../../common/text.ts";
import { chart } from "../../../components/chart.ts";
import { note } from "../../../components/notice.ts";
import { spotlight, thumbnail } from "../../../components/spotlight.ts";
import { curvesOf } from "../../../components/training-curves.ts";
import {
  answerOf,
  evidenceOf,
  lastLayerOf,
  mapOf,
  strongestFeatures,
} from "../../../engine/transfer/learning.ts";
import { row } from "../pictures.ts";
import type { Example, Result, Trainer } from "./trainer.ts";

const MOST = { photos: 8, features: 3, ofFeature: 3 };
const THUMBNAIL = 160;

export function curves({ learned: { transfer, scratch }, examples }: Result) {
  const score = (id: string, colour: number) => {
    const { run, name } = runs[colour];
    const heldOut = run.curve.at(-1)?.heldOut;
    return html`<p class="score series-${colour}"><b id=${id}>${heldOut ? share(heldOut.accuracy) : "–"}</b></p>
      <h2>${name}</h2>`;
  };
  const runs = [
    { run: transfer, name: _("Transfer learning"), colour: 0 },
    { run: scratch, name: _("LeNet from scratch"), colour: 1 },
  ];
  const count = examples.filter(({ isHeldOut }) => isHeldOut).length;
  const scores = html`${score("transfer-accuracy", 0)}
    ${score("scratch-accuracy", 1)}
    <p class="note">${_("Held-out photos: %(count)s. Dashed lines are the training photos.", { count })}</p>`;
  const about = _("Accuracy over the run");
  const plot = html`<div class="charts">
    <div class="chart" data-picture=${about}>${chart(curvesOf(runs, "accuracy"), about)}</div>
  </div>`;
  return row("curves", scores, plot);
}

/** The first photo of each burst, then the second of each, and so on. */
function variedFirst<One extends Example>(examples: One[]) {
  const placeOf = (one: One) =>
    examples.filter(({ photo }) => photo.burst === one.photo.burst).indexOf(one);
  const places = new Map(examples.map((one) => [one, placeOf(one)]));
  return examples.toSorted((a, b) => Number(places.get(a)) - Number(places.get(b)));
}

/** @param show puts a photo in the viewfinder */
export function grounds(trainer: Trainer, show: (example: Example) => void) {
  const showsAll = signal(false);
  const byClass = computed(() => {
    if (!trainer.result.value) return [];
    const { learned, examples } = trainer.result.value;
    const layer = lastLayerOf(learned);
    return strongestFeatures(learned).map((strongest, label) => {
      const own = examples
        .filter((one) => one.label === label)
        .map((one) => {
          const read = argmax(answerOf(learned, "transfer", one.features));
          return { ...one, read, evidence: evidenceOf(layer, one.features, read) };
        });
      const features = strongest.slice(0, MOST.features).map((index) => {
        const ranked = own.toSorted((a, b) => b.features.means[index] - a.features.means[index]);
        return { index, photos: variedFirst(ranked).slice(0, MOST.ofFeature) };
      });
      const isRight = ({ read }: (typeof own)[0]) => Number(read === label);
      const photos = variedFirst(own).sort((a, b) => isRight(a) - isRight(b));
      return { photos, features, rival: layer.rivals[label] };
    });
  });

  const lit = (example: Example, map: Float32Array, mistake = "") => {
    const words = _("Look closer at this photo");
    return html`<button type="button" class=${example.isHeldOut ? "held-out" : ""} title=${words}
      aria-label=${mistake || words} @click=${() => show(example)}>
      ${spotlight(thumbnail(example.photo.bytes, THUMBNAIL), () => map)}
      ${mistake ? html`<b class="mistake">${mistake}</b>` : null}
    </button>`;
  };

  return () => {
    if (!byClass.value.length) return null;
    const names = trainer.names.value;
    const nameOf = (label: number) => html`<h3 translate="no">${names[label]}</h3>`;
    const evidence = byClass.value.map(({ photos, rival }, label) => {
      const shown = photos.slice(0, showsAll.value ? undefined : MOST.photos).map((one) => {
        const mistake = one.read === label ? "" : _("Read as %(name)s", { name: names[one.read] });
        return lit(one, one.evidence, mistake);
      });
      const against =
        names.length > 2 ? note(_("against “%(name)s”", { name: names[rival] })) : null;
      return row("", [nameOf(label), against], html`<div class="lit">${shown}</div>`);
    });
    const strongest = byClass.value.map(({ features }, label) => {
      const figures = features.map(
        ({ index, photos }) => html`<figure>
          <div class="lit">${photos.map((one) => lit(one, mapOf(one.features, index)))}</div>
          <figcaption class="note">${_("Feature %(index)s", { index: String(index) })}</figcaption>
        </figure>`,
      );
      return row("", nameOf(label), html`<div class="features">${figures}</div>`);
    });
    const hasMore = byClass.value.some(({ photos }) => photos.length > MOST.photos);
    return html`
      <section id="evidence" class="figure-rows" data-picture=${_("What it goes by")}>
        <header>
          <h2>${_("What it goes by")}</h2>
          <p class="note">${_("Each photo is lit where the evidence for its answer lies. If the light misses your object, the network has learned the background.")}</p>
        </header>
        ${evidence}
        <label class="toggle unpictured" ?hidden=${!hasMore}><input type="checkbox" role="switch"
          .checked=${showsAll.value} @change=${() => (showsAll.value = !showsAll.value)}>${_("Show every photo")}</label>
      </section>
      <details id="strongest" class="more">
        <summary>${_("The features that count most")}</summary>
        <div class="figure-rows">
          <p class="note">${_("Of MobileNetV2’s 1,280 features, these do most to tell each class from the others. Each is lit where it fires in your photos.")}</p>
          ${strongest}
        </div>
      </details>`;
  };
}
