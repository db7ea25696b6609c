/** Samples as cards: the picture, what the model made of it, and ways to look closer. */

import { find, make } from "../common/dom.js";
import { _, percent } from "../common/text.js";
import { RANGE } from "../engine/range.js";
import { writeLink } from "../input/link.js";
import { sampleFace } from "./confusion.js";

/** @import {Picture} from "../engine/api.js" */
/** @import {Engine, Graph, Sample} from "../engine/engine.js" */

/**
 * The page's link to Explore, with other fields.
 * @param {Parameters<typeof writeLink>[0]} fields
 */
export function exploreLink(fields) {
  const url = new URL(find("#to-explore", HTMLAnchorElement).href);
  return Object.assign(url, { hash: writeLink({ ...fields, range: RANGE }) }).href;
}

/** @param {Picture} picture */
export const isMistake = ({ label, read, labels, reads }) =>
  labels ? String(labels) !== String(reads) : label !== null && label !== read;

/**
 * @param {{engine: Engine, graph: Graph}} model
 * @param {Picture} picture
 * @param {(sample: Sample) => void} choose puts it on the pad
 * @param {boolean} [hasLinks] those lead to the model's own weights, so an earlier step has none
 */
export function pictureCard({ engine, graph: { classes } }, picture, choose, hasLinks = true) {
  const { sample, name, label, read, confidence, labels, reads } = picture;
  const isWrong = isMistake(picture);
  /** @type {(several: number[] | null, one: number | null) => string} */
  const named = (several, one) =>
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
  /** @type {(className: string, ...texts: string[]) => HTMLElement} */
  const line = (className, ...texts) =>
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
