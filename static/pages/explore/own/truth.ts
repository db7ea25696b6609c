/** Which of the user's pictures is on the pad, and what it really is. */

import { effect } from "@preact/signals-core";
import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { mount } from "../../../components/view.ts";
import type { Gallery } from "../../../engine/api.d.ts";
import { fetched } from "../../../state/fetched.ts";
import type { Parts } from "../parts.ts";

/** @param parts it is told the `truth` */
export function followTruth(parts: Parts) {
  const { engine, graph, subject } = parts;
  const answer = fetched(
    () => (subject.value?.input as { sample?: string } | undefined)?.sample ?? null,
    (sample, progress): Promise<Gallery> => engine.surveyed("gallery", { sample }, progress),
  );
  const picture = () => answer.value.value?.pictures[0];
  effect(() => {
    parts.truth = picture()?.label ?? undefined;
  });
  mount(find("#truth", HTMLElement), () => {
    const { name, label = null, labels } = picture() ?? {};
    if (!name || label === null) return name;
    const named = (labels ?? [label]).map((index) => graph.classes[index]);
    const which = /^\d+$/.test(name) ? _("Picture %(index)s", { index: name }) : name;
    return _("%(name)s is labelled %(label)s.", { name: which, label: named.join(", ") });
  });
}
