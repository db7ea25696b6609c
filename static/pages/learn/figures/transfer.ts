/** Two networks learn from one photo of each class, and are tested on changed copies. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { argmax } from "../../../common/arrays.ts";
import { _, percent } from "../../../common/text.ts";
import { radios } from "../../../components/choices.ts";
import { notice } from "../../../components/notice.ts";
import { imageOf, painted, pictureOf } from "../../../components/paint.ts";
import { spotlight } from "../../../components/spotlight.ts";
import { photo } from "../../../engine/engine.ts";
import type { Pixels } from "../../../engine/frame.ts";
import { featuresOf, lackOfBase } from "../../../engine/transfer/features.ts";
import {
  answerOf,
  evidenceOf,
  type Learned,
  lastLayerOf,
  learn,
} from "../../../engine/transfer/learning.ts";
import { SIDE, squareOf } from "../../../engine/transfer/square.ts";
import { finding, type Start } from "../live-figure.ts";

const CLASSES = { cat: _("cat"), coffee: _("coffee"), camera: _("photographer") };
const NAMES = Object.values(CLASSES);
const NETWORKS = { transfer: _("Transfer learning"), scratch: _("LeNet from scratch") };

/** Gives the level of one colour at a place. */
type Levels = (x: number, y: number, band: number) => number;

const CHANGES: Record<string, { title: string; of: (old: Levels) => Levels }> = {
  mirrored: { title: _("Mirrored"), of: (old) => (x, y, band) => old(SIDE - 1 - x, y, band) },
  turned: { title: _("On its side"), of: (old) => (x, y, band) => old(SIDE - 1 - y, x, band) },
  grey: {
    title: _("No colour"),
    of: (old) => (x, y) => (old(x, y, 0) + old(x, y, 1) + old(x, y, 2)) / 3,
  },
  swapped: { title: _("Other colours"), of: (old) => (x, y, band) => old(x, y, 2 - band) },
};

function changed({ data }: Pixels, change: (old: Levels) => Levels) {
  const level = change((x, y, band) => data[4 * (y * SIDE + x) + band]);
  const levels = data.map((_old, at) =>
    at % 4 === 3 ? 255 : level((at >> 2) % SIDE, Math.floor((at >> 2) / SIDE), at % 4),
  );
  return new ImageData(levels, SIDE);
}

/** `readings` says, by change and then by class, what each network makes of that copy. */
async function tested(originals: Pixels[], copies: ImageData[][]) {
  const features = await Promise.all(originals.map(featuresOf));
  const photos = features.map((own, label) => ({ features: own, label, isHeldOut: false }));
  let learned!: Learned;
  for await (learned of learn(NAMES, photos));
  const test = async (copy: ImageData) => {
    const own = await featuresOf(copy);
    const transfer = answerOf(learned, "transfer", own);
    const evidence = evidenceOf(lastLayerOf(learned), own, argmax(transfer));
    return { transfer, scratch: answerOf(learned, "scratch", own), evidence };
  };
  const readings = await Promise.all(copies.map((row) => Promise.all(row.map(test))));
  return { learned, readings };
}

export const transfer: Start = async ({ load, subject }) => {
  const originals = await Promise.all(
    Object.keys(CLASSES).map(async (id) => changed(await squareOf(await photo(id)), (old) => old)),
  );
  const ids = Object.keys(CHANGES);
  const copies = ids.map((id) => originals.map((one) => changed(one, CHANGES[id].of)));
  const chosen = signal("turned");
  /** MobileNet is a large download, so it waits to be asked for. */
  const presses = signal(0);
  const isTraining = signal(false);
  const results = load(
    () => presses.value || null,
    () => tested(originals, copies).finally(() => (isTraining.value = false)),
  );

  const ofPad = load(
    () => results.value && { ...results.value, ...subject() },
    async ({ learned, pixels }) => {
      const features = await featuresOf(await squareOf(imageOf(pictureOf(pixels))));
      const shares = answerOf(learned, "transfer", features);
      return _(
        "It knows only these classes, so it takes your drawing for “%(name)s”, with %(sure)s.",
        {
          name: NAMES[argmax(shares)],
          sure: percent(Math.max(...shares)),
        },
      );
    },
  );

  const column = (name: string, label: number) => {
    const at = ids.indexOf(chosen.value);
    const result = results.value?.readings[at][label];
    const answers = (["transfer", "scratch"] as const).map((key) => {
      const read = result ? argmax(result[key]) : label;
      const words = result ? `${NAMES[read]} ${percent(result[key][read])}` : "–";
      return html`<dt>${NETWORKS[key]}</dt><dd class=${read === label ? "" : "misread"}>${words}</dd>`;
    });
    const picture = (image: ImageData) => html`<canvas ${painted(image)}></canvas>`;
    return html`<div>
      <p class="taught">${spotlight(picture(originals[label]), () => undefined)}${_("Taught as “%(name)s”", { name })}</p>
      ${spotlight(picture(copies[at][label]), () => result?.evidence)}
      <dl>${answers}</dl>
    </div>`;
  };
  const words = () => {
    if (!results.value) return isTraining.value ? _("Training both networks…") : "";
    const right = (key: keyof typeof NETWORKS) =>
      results.value?.readings.flatMap((row) =>
        row.filter((one, label) => argmax(one[key]) === label),
      ).length;
    return _(
      "Of the %(count)s changed copies, transfer learning reads %(transfer)s correctly, and LeNet from scratch reads %(scratch)s.",
      {
        count: copies.flat().length,
        transfer: right("transfer") ?? 0,
        scratch: right("scratch") ?? 0,
      },
    );
  };
  const train = () => {
    if (isTraining.value) return;
    isTraining.value = true;
    presses.value++;
  };
  const button = () => html`<button type="button" id="train-both" class="button main"
    ?hidden=${!!results.value || !!lackOfBase()} @click=${train}>${_("Train both")}</button>`;
  const choice = () =>
    radios({
      name: "change",
      label: _("Change"),
      options: Object.fromEntries(ids.map((id) => [id, CHANGES[id].title])),
      chosen: chosen.value,
      choose: (id) => (chosen.value = id),
    });
  return {
    view: () => html`<div class="map-rows">
      <div class="transfer">${NAMES.map(column)}</div>
      ${notice(lackOfBase()) ?? finding(words())}
      <p class="note">${ofPad.value}</p>
    </div>`,
    controls: [{ view: button }, { view: choice }],
  };
};
