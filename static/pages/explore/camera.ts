/** The camera in Explore. Over it glows the evidence for the answer, or the map that is selected. */

import { effect } from "@preact/signals-core";
import { largest, sizeOf } from "../../common/arrays.ts";
import { LatestTask } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import { Camera } from "../../components/camera/camera.ts";
import { type Glow, glowPainter } from "../../components/camera/glow.ts";
import type { Layer } from "../../engine/engine.ts";
import { holdsFrame } from "../../engine/frame.ts";
import { isMaps, regionIn } from "../../engine/reads.ts";
import { watch } from "../../state/store.ts";
import type { Parts } from "./parts.ts";
import { firstViewOf } from "./store.ts";
import type { Wiring } from "./wiring.ts";

type Captioned = Glow & { caption: string };

/** Of its usual crop, a photo model keeps this share. */
const USUAL_SHARE = 0.875;
const LEAST_SIDE = 256;

/** @returns null if the page cannot run the model, and so offers no camera */
export function connectCamera(parts: Parts, pad: number) {
  if (!document.querySelector("#camera")) return null;
  const { wiring, store, subject, inputPanel } = parts;
  const frame = Math.max(LEAST_SIDE, Math.ceil(Math.max(...wiring.input.shape) / USUAL_SHARE));
  const camera = new Camera(inputPanel, { pad, frame });
  let wasOff = true;
  camera.mode.subscribe((mode) => {
    // A large model opens as a diagram, which has only one small map for each stage.
    if (
      wasOff &&
      mode === "live" &&
      store.state.view === "diagram" &&
      firstViewOf(wiring) !== "flat"
    )
      store.update({ view: "flat" });
    wasOff = mode === "off";
  });

  // A nudge takes many passes over one picture.
  watch(
    () => typeof store.get("backward")?.fool === "number",
    (isFooling) => isFooling && camera.freeze(),
  );

  const task = new LatestTask();
  const draw = glowPainter(camera.overlay, pad, wiring.input.shape);
  effect(() => {
    const shown = subject.value;
    const isWanted = camera.hasGlow.value;
    const selection = store.get("selection");
    if (!shown || !inputPanel.cover || !holdsFrame(shown.input)) {
      task.cancel();
      camera.caption.value = "";
      return;
    }
    const show = (glow: Captioned | null) => {
      const isEmpty = shown.prediction.blank && inputPanel.request.fit === "ink";
      camera.caption.value = glow?.caption ?? (isEmpty ? _("Hold up dark writing on paper") : "");
      draw(glow, shown.padToInput);
    };
    const job = async (stop: AbortSignal) => {
      const glow = isWanted ? await glowFor(parts, shown, selection, stop) : null;
      if (!stop.aborted) show(glow);
    };
    // Whatever fails here has failed for the reading too, which says why.
    task.run(job, () => show(null));
  });
  return camera;
}

async function glowFor(
  { engine, wiring, activations }: Parts,
  { input, prediction: { index, label } }: NonNullable<Parts["subject"]["value"]>,
  selection: Parts["store"]["state"]["selection"],
  signal: AbortSignal,
): Promise<Captioned | null> {
  if (index === null) return null;
  const placed = (own: Layer) => ({ columns: own.shape[2], place: placeOf(own, wiring) });
  const layer = selection && selection.level !== "layer" ? wiring.layer(selection.layer) : null;
  if (selection && layer?.sources.length && isMaps(layer) && sizeOf(layer.shape.slice(1)) > 1) {
    const channel = wiring.channelOf(selection);
    const values = await activations.map(layer, channel, input);
    const limit = Math.max(largest(values), activations.floor(layer) / 4);
    const caption = _("Bright: map %(map)s of %(layer)s", { map: channel, layer: layer.name });
    return { ...placed(layer), values, limit, caption };
  }
  if (!wiring.layers.some(({ kind }) => kind === "conv")) return null;
  const query = { method: "gradcam", target: index, coarse: "true" };
  const reply = await engine.attribution(input, query, { signal, report() {} });
  if (reply.empty || !reply.layer) return null;
  const values = reply.values.flat();
  const caption = _("Bright: evidence for %(label)s", { label: label ?? "" });
  return { ...placed(wiring.layer(reply.layer)), values, limit: largest(values), caption };
}

/** On the input. Without padding, a map lies well inside it: each cell over the middle of its field. */
function placeOf({ name, shape: [, rows, columns] }: Layer, wiring: Wiring) {
  const whole = new DOMRect(0, 0, wiring.input.shape[2], wiring.input.shape[1]);
  const isPadded = wiring.layers.some(({ window }) => window?.padding.some(Boolean));
  if (isPadded || rows < 2 || columns < 2) return whole;
  const [first, last] = [0, rows * columns - 1].map((at) =>
    regionIn(wiring.fieldOf({ layer: name, at })?.get(wiring.input.name)),
  );
  if (!first || !last) return whole;
  const across = (last.left - first.left) / (columns - 1);
  const down = (last.top - first.top) / (rows - 1);
  if (!across || !down) return whole;
  const left = (first.left + first.right + 1 - across) / 2;
  const top = (first.top + first.bottom + 1 - down) / 2;
  return new DOMRect(left, top, across * columns, down * rows);
}
