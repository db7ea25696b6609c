/** Samples as cards: the picture, what the model made of it, and ways to look closer. */

import { find, make } from "../common/dom.ts";
import { _, percent } from "../common/text.ts";
import type { Picture } from "../engine/api.d.ts";
import type { Engine, Graph, Sample } from "../engine/engine.ts";
import { RANGE } from "../engine/range.ts";
import { writeLink } from "../state/fragment.ts";
import { sampleFace } from "./confusion.ts";

/** The page's link to Explore, with other fields. */
export function exploreLink(fields: Parameters<typeof writeLink>[0]) {
  const url = new URL(find("#to-explore", HTMLAnchorElement).href);
  return Object.assign(url, { hash: writeLink({ ...fields, range: RANGE }) }).href;
}

export const isMistake = ({ label, read, labels, reads }: Picture) =>
  labels ? String(labels) !== String(reads) : label !== null && label !== read;

/**
 * @param choose puts it on the pad
 * @param hasLinks those lead to the model's own weights, so an earlier step has none
 */
export function pictureCard(
  { engine, graph: { classes } }: { engine: Engine; graph: Graph },
  picture: Picture,
  choose: (sample: Sample) => void,
  hasLinks = true,
) {
  const { sample, name, label, read, confidence, labels, reads } = picture;
  const isWrong = isMistake(picture);
  const named = (several: number[] | null, one: number | null): string =>
    (several ?? [Number(one)]).map((index) => classes[index]).join(", ") || _("no label");
  const button = make("button", "", sampleFace(engine, picture));
  button.title = button.ariaLabel = name;
  button.addEventListener("click", () => choose({ id: sample, label: name }));

  const why = new URL(location.href);
  why.searchParams.set("topic", "why");
  why.hash = writeLink({
    range: RANGE,
    sample,
    ...(isWrong && read !== null && !labels && { target: String(read), versus: String(label) }),
  });
  const links = [
    Object.assign(make("a", "", _("Explore")), { href: exploreLink({ sample }) }),
    ...(read === null ? [] : [Object.assign(make("a", "", _("Why")), { href: why.href })]),
  ];
  const line = (className: string, ...texts: string[]): HTMLElement =>
    Object.assign(make("p", className, ...texts.map((text) => make("span", "", text))), {
      title: texts.join(" "),
      translate: false,
    });
  const answer =
    read === null
      ? [classes.length ? "NaN" : name]
      : [named(reads, read), percent(confidence ?? 0)];
  const card = make(
    "li",
    "",
    button,
    line(isWrong ? "read wrong" : "read", ...answer),
    ...(!isWrong ? [] : [line("note", _("is %(label)s", { label: named(labels, label) }))]),
    ...(hasLinks ? [make("p", "links unpictured", ...links)] : []),
  );
  card.dataset.sample = sample;
  return card;
}
