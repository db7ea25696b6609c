/** Why 3 and not 8: maps of the evidence for one class, or for its lead over another. */

import { sum, upTo } from "../../../common/arrays.ts";
import { find, make, setText } from "../../../common/dom.ts";
import { _, decimal } from "../../../common/text.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import type { Graph } from "../../../engine/engine.ts";
import { saved } from "../../../state/work.ts";
import type { Parts, Subject, Topic } from "../types.ts";
import { ClassMenus } from "./classes.ts";
import { type Backdrop, Evidence } from "./evidence.ts";

export async function start({ engine, graph, changed }: Parts): Promise<Topic> {
  if (!graph.classes.length) return { fields: () => ({}), restore() {}, show() {} };
  const menus = new ClassMenus(graph.classes, () => {
    refresh(false);
    changed();
  });
  const [question, score] = ["#question", "#score"].map((id) => find(id, HTMLElement));
  const progress = new ProgressTask(_("Working out the maps"));
  find("#progress", HTMLElement).append(progress.element);
  const panels = Object.entries(queriesFor(graph)).flatMap(([id, query]) => {
    const element = document.querySelector(`#${id}:has(canvas)`);
    return element ? [{ evidence: new Evidence(element), query }] : [];
  });
  const layers = (document.getElementById("gradcam-layer") ??
    make("select", "")) as HTMLSelectElement;
  const usualLayer = layers.value;
  layers.addEventListener("change", () => {
    refresh(false);
    changed();
  });
  let subject: (Subject & { picture: Backdrop }) | null = null;

  function refresh(isDrawing: boolean) {
    if (!subject) return;
    const { input, prediction, picture } = subject;
    const classes = menus.chosen(prediction);
    for (const { evidence } of panels) evidence.wait(picture);
    setText(score, "");
    if (!classes) {
      setText(question, _("Draw something to ask about"));
      return progress.cancel();
    }
    const [one, other] = [classes.target, classes.versus].map((i) => graph.classes[i ?? -1]);
    const names = { one, other };
    setText(
      question,
      other === undefined ? _("Why %(one)s?", names) : _("Why %(one)s and not %(other)s?", names),
    );
    progress.run(
      async (next) => {
        for (const { evidence, query } of panels) {
          const own = query.method === "gradcam" && { layer: layers.value };
          const reply = await engine.attribution(input, { ...query, ...classes, ...own }, next());
          const figures = { ...names, score: decimal(reply.score) };
          setText(
            score,
            other === undefined
              ? _("The score is the logit of %(one)s: %(score)s.", figures)
              : _("The score is the logit of %(one)s less that of %(other)s: %(score)s.", figures),
          );
          evidence.show(reply, findingOf(reply));
        }
      },
      { requests: panels.length, delay: isDrawing ? REST_MS : 0 },
    );
  }

  return {
    fields: () => ({ ...menus.fields(), layer: layers.value !== usualLayer && layers.value }),
    restore(fields, usesWork) {
      const names = [...layers.options].map(({ value }) => value);
      layers.value = fields.choice("layer", names) ?? usualLayer;
      menus.restore(fields, usesWork);
    },
    hasWork: !!saved("why"),
    ask: (input) => engine.activations(input, { layers: graph.layers[0].name }),
    show(latest) {
      const [tensor] = (latest as any).tensors.values();
      subject = { ...latest, picture: { ...tensor, mean: graph.mean, std: graph.std } };
      refresh(latest.isDrawing);
    },
  };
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

function findingOf({
  method,
  empty,
  values,
  score,
  baseline_score: start,
  layer,
  size,
}: any): string {
  if (empty) {
    return method === "gradcam"
      ? _(
          "This map is empty: Grad-CAM finds no place that speaks for the score, and drops what speaks against it.",
        )
      : _("This map is empty: nothing that was tried changes the score.");
  }
  if (method === "gradcam") return _("From the maps of %(layer)s.", { layer });
  if (method === "rollout") return "";
  if (method === "occlusion") return _("With a square of %(size)s×%(size)s pixels.", { size });
  const [total, baseline, change] = [sum(values.flat()), start, score - start].map(decimal);
  const sums = _(
    "The pixels sum to %(total)s; the score changed by %(change)s from the baseline’s %(baseline)s.",
    { total, baseline, change },
  );
  const isRough = Math.abs(sum(values.flat()) / (score - start) - 1) > 0.1;
  return isRough
    ? [sums, _("The two should agree, so this map is only a rough one.")].join(" ")
    : sums;
}
