/** The drawing, dragged about in front of three networks that only ever saw centred digits. */

import { batch } from "@preact/signals-core";
import { html } from "lit";
import { clamp, folded } from "../../../common/arrays.ts";
import { _, percent } from "../../../common/text.ts";
import { whenLoaded } from "../../../components/loader.ts";
import { greyPlane, mapColumn, planeOf } from "../../../components/map-row.ts";
import { mapView, type Pointing } from "../../../components/map-view.ts";
import { entry } from "../../../components/working.ts";
import { type Engine, pageOnly } from "../../../engine/engine.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

type Moved = Awaited<ReturnType<Engine["moved"]>>;

const REACH = 7;
const NETWORKS = {
  "centred/dense": _("Dense"),
  "centred/lenet": "LeNet",
  "centred/global": _("LeNet, padded, with a global pool"),
};
/** LeNet's layers that are shown. */
const LAYERS = ["input", "relu1", "pool2"];

export const shift: Start = async ({ graph, load, subject }) => {
  const engines = await Promise.all(Object.keys(NETWORKS).map(pageOnly));
  const across = new Slider(_("Across"), { min: -REACH, max: REACH, value: 4 });
  const down = new Slider(_("Up, down"), { min: -REACH, max: REACH, value: -4 });
  const middle = graph.layers[0].shape[1] / 2;
  // The digit's middle goes to the pointer.
  const choose = (row: number, column: number) =>
    batch(() => {
      across.value = clamp(column - middle, -REACH, REACH);
      down.value = clamp(row - middle, -REACH, REACH);
    });
  const question = () => {
    const { shape, values } = subject().pixels;
    return { tensor: folded([...values], shape), transform: { dx: across.value, dy: down.value } };
  };
  const loaded = load(question, (input) =>
    Promise.all(
      engines.map((engine, i) =>
        engine.moved(input, { layers: i === 1 ? LAYERS.join() : LAYERS[0] }),
      ),
    ),
  );
  const view = whenLoaded(loaded, (replies) => {
    const [input, ...later] = replies[1].layers;
    const from = [middle + down.value, middle + across.value];
    return html`
      <div class="map-row shift">
        ${beforeAndNow(input, { choose, from, isDragged: true })}
        ${later.map((layer) => beforeAndNow(layer))}
        <div class="answers">${Object.values(NETWORKS).map((name, i) => answer(name, replies[i]))}</div>
      </div>`;
  });
  return { view, controls: [across, down] };
};

/** @param pointing for the input, which is dragged */
function beforeAndNow({ name, before, after }: Moved["layers"][0], pointing?: Pointing) {
  const [old, now] = [before, after].map((rows) => rows.flat());
  const columns = before.length;
  const shade = pointing ? greyPlane(old, columns) : planeOf([...old, ...now], columns, 1, false);
  const caption = pointing ? _("Drag it") : _("%(name)s, now", { name });
  return mapColumn(
    mapView({ ...shade, values: old }, { caption: _("%(name)s, before", { name }) }),
    "↓",
    mapView({ ...shade, values: now }, { caption, pointing }),
  );
}

const answer = (network: string, { before, prediction: { label, probabilities } }: Moved) => html`
  <p class="total ${label === before.label ? "" : "wrong"}">
    ${entry(network, label ?? "–")}
    <span>${probabilities ? percent(Math.max(...probabilities)) : _("No ink")}</span>
  </p>`;
