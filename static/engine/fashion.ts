/** Fashion-MNIST's classes, and its thousand sample pictures, which load when they are first needed. */

import { upTo } from "../common/arrays.ts";
import { Refusal } from "../common/errors.ts";
import { type DataFile, download } from "../common/http.ts";
import { once } from "../common/tasks.ts";
import { _ } from "../common/text.ts";
import { pngOf, readDigits, sampleDigits } from "./digits.ts";
import { site } from "./site.ts";
import type { Engine, Graph, Sample } from "./types.ts";

/** It is a function, since the worker learns the page's language only with its first job. */
export const fashionClasses = () => [
  _("T-shirt/top"),
  _("Trouser"),
  _("Pullover"),
  _("Dress"),
  _("Coat"),
  _("Sandal"),
  _("Shirt"),
  _("Sneaker"),
  _("Bag"),
  _("Ankle boot"),
];

/** The classes come in turn, so this list needs no download. */
export function fashionSamples(): Sample[] {
  const classes = fashionClasses();
  return upTo(1000).map((i) => ({ id: `fashion-${i}`, label: classes[i % classes.length] }));
}

export const isFashion = (sample = "") => sample.startsWith("fashion-");

export const downloadFashion = (file: DataFile) =>
  download(file).catch(() => {
    throw new Refusal(
      _("The Fashion-MNIST pictures did not load. Check your connection, and try again."),
    );
  });

const fashionPictures = once(async () => {
  const classes = fashionClasses();
  const pictures = readDigits(await downloadFashion(site.fashion.heldOut));
  return pictures.map((one) => ({ ...one, label: classes[Number(one.label)] }));
});

/** Those on which a network's accuracy is measured. */
export const samplesOf = ({ clothes }: Pick<Graph, "clothes">) =>
  clothes ? fashionPictures() : sampleDigits();

export const fashionPicture = async (id: string) =>
  (await fashionPictures())[Number(id.replace("fashion-", ""))];

/** The server's policy lets a picture have a `data:` address, but not a `blob:` one. */
const dataUrlOf = async (png: Blob) =>
  `data:${png.type};base64,${btoa(String.fromCharCode(...new Uint8Array(await png.arrayBuffer())))}`;

/** An engine that also has these samples, of which the server knows nothing. */
export function withFashion(base: Engine): Engine {
  const png = async (id: string) => pngOf(await fashionPicture(id));
  return {
    ...base,
    sample: (id) => (isFashion(id) ? png(id) : base.sample(id)),
    sampleUrl: (id) => (isFashion(id) ? png(id).then(dataUrlOf) : base.sampleUrl(id)),
  };
}
