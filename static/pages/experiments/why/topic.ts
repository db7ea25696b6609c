/** Why 3 and not 8: maps of the evidence for one class, or for its lead over another. */

import { computed, effect, signal } from "@preact/signals-core";
import { sum, upTo } from "../../../common/arrays.ts";
import { find } from "../../../common/dom.ts";
import { _, decimal } from "../../../common/text.ts";
import { bind } from "../../../components/bind.ts";
import { pictureOf } from "../../../components/paint.ts";
import { progressIn, REST_MS } from "../../../components/progress-task.ts";
import { mount } from "../../../components/view.ts";
import type { Attribution } from "../../../engine/api.d.ts";
import type { Graph, Reading } from "../../../engine/engine.ts";
import { choiceField, type Table } from "../../../state/fields.ts";
import { watch } from "../../../state/store.ts";
import type { Parts } from "../types.ts";
import { chosenIn, connectMenus, type Pair, pairField } from "./classes.ts";
import { type Evidence, mountEvidence } from "./evidence.ts";

/** `layer` is Grad-CAM's. */
type State = { pair: Pair; layer: string | null };

/** The server lists the layers that suit Grad-CAM, and selects the usual one. */
const layerMenu = () => document.querySelector<HTMLSelectElement>("#gradcam-layer");

export function tableOf({ classes }: Graph): Table<State> {
  const options = [...(layerMenu()?.options ?? [])];
  const usual = options.find((option) => option.defaultSelected)?.value ?? null;
  const names = options.map(({ value }) => value);
  return { pair: pairField(classes), layer: choiceField("layer", names, usual) };
}

export async function start({ engine, graph, store, subject }: Parts<State, Reading>) {
  const ask = (input: object) => engine.activations(input, { layers: graph.layers[0].name });
  if (!graph.classes.length) return ask;
  const pair = () => store.get("pair");
  connectMenus(
    graph.classes,
    pair,
    () => subject.value?.prediction,
    (chosen) => store.update({ pair: chosen }),
  );
  const menu = layerMenu();
  if (menu) {
    const usual = menu.querySelector("[selected]")?.textContent;
    bind(
      menu,
      () => store.get("layer"),
      (layer) => store.update({ layer }),
    );
    effect(() => {
      if (store.get("layer") !== usual) find("#gradcam details", HTMLDetailsElement).open = true;
    });
  }

  const chosen = computed(() => subject.value && chosenIn(pair(), subject.value.prediction));
  const names = () => ({
    one: graph.classes[chosen.value?.target ?? -1],
    other: graph.classes[chosen.value?.versus ?? -1],
  });
  const panels = Object.entries(queriesFor(graph)).flatMap(([id, query]) => {
    const element = document.querySelector<HTMLElement>(`#${id}:has(canvas)`);
    if (!element) return [];
    const evidence = signal<Evidence | null>(null);
    mountEvidence(element, () => evidence.value);
    mount(
      find(".finding", HTMLElement, element),
      () => evidence.value?.reply && findingOf(evidence.value.reply),
    );
    mount(
      find(".warning", HTMLElement, element),
      () => evidence.value?.reply && warningOf(evidence.value.reply),
    );
    return [{ evidence, query }];
  });
  mount(find("#question", HTMLElement), () => {
    if (!chosen.value) return subject.value && _("Draw something to ask about");
    return names().other === undefined
      ? _("Why %(one)s?", names())
      : _("Why %(one)s and not %(other)s?", names());
  });
  mount(find("#score", HTMLElement), () => {
    const reply = panels[0].evidence.value?.reply;
    const figures = reply && { ...names(), score: decimal(reply.score) };
    if (!figures) return null;
    return figures.other === undefined
      ? _("The score is the logit of %(one)s: %(score)s.", figures)
      : _("The score is the logit of %(one)s less that of %(other)s: %(score)s.", figures);
  });

  const progress = progressIn("#progress", _("Working out the maps"));
  watch(
    () => ({
      latest: subject.value,
      classes: chosen.value,
      layer: store.get("layer") ?? undefined,
    }),
    ({ latest, classes, layer }) => {
      if (!latest) return;
      const [tensor] = latest.tensors.values();
      const backdrop = pictureOf(tensor, graph);
      for (const { evidence } of panels) evidence.value = { backdrop };
      if (!classes) return progress.cancel();
      progress.run(
        async (next) => {
          for (const { evidence, query } of panels) {
            const question = { ...query, ...classes, ...(query.method === "gradcam" && { layer }) };
            evidence.value = {
              backdrop,
              reply: await engine.attribution(latest.input, question, next()),
            };
          }
        },
        { requests: panels.length, delay: latest.isDrawing ? REST_MS : 0 },
      );
    },
  );
  return ask;
}

/** By the id of each panel. A photo is covered with grey, and a drawing with its paper. */
function queriesFor({ layers, mean, std, invert }: Graph): Record<string, Record<string, string>> {
  const level = (plain: number) =>
    upTo(layers[0].shape[0])
      .map((i) => (plain - (mean[i] ?? mean[0])) / (std[i] ?? std[0]))
      .join();
  // Without padding, a map lies well inside the picture, and stretching it would misplace it.
  const isPadded = layers.some(({ window }) => window?.padding.some(Boolean));
  const [paper, ink] = layers[0].shape[0] === 3 ? [0.5, 1] : invert ? [1, 0] : [0, 1];
  return {
    gradcam: { method: "gradcam", aligned: String(!isPadded) },
    rollout: { method: "rollout" },
    integrated: { method: "integrated-gradients", baseline: level(paper) },
    erasing: { method: "occlusion", fill: level(paper) },
    inking: { method: "occlusion", fill: level(ink) },
  };
}

const isRough = ({ method, values, score, baseline_score: start }: Attribution) =>
  method === "integrated-gradients" &&
  Math.abs(sum(values.flat()) / (score - (start ?? 0)) - 1) > 0.1;

/** It lies on the map, since the finding that explains it may be folded away. */
function warningOf(reply: Attribution) {
  if (reply.empty) return _("Empty");
  return isRough(reply) ? _("Rough") : null;
}

function findingOf(reply: Attribution) {
  const { method, empty, values, score } = reply;
  if (empty) {
    return method === "gradcam"
      ? _(
          "This map is empty: Grad-CAM finds no place that speaks for the score, and drops what speaks against it.",
        )
      : _("This map is empty: nothing that was tried changes the score.");
  }
  if (method === "gradcam") return _("From the maps of %(layer)s.", { layer: reply.layer ?? "" });
  if (method === "rollout") return "";
  if (method === "occlusion")
    return _("With a square of %(size)s×%(size)s pixels.", { size: reply.size ?? 0 });
  const start = reply.baseline_score ?? 0;
  const [total, baseline, change] = [sum(values.flat()), start, score - start].map(decimal);
  const sums = _(
    "The pixels sum to %(total)s; the score changed by %(change)s from the baseline’s %(baseline)s.",
    { total, baseline, change },
  );
  return isRough(reply)
    ? [sums, _("The two should agree, so this map is only a rough one.")].join(" ")
    : sums;
}
