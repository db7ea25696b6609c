/** Samples as cards: the picture, what the model made of it, and ways to look closer. */

import { html, nothing } from "lit";
import { find } from "../common/dom.ts";
import { location } from "../common/host.ts";
import { _, percent } from "../common/text.ts";
import type { Picture } from "../engine/api.d.ts";
import type { Engine, Graph, Sample } from "../engine/engine.ts";
import { RANGE } from "../engine/range.ts";
import { type Texts, writeLink } from "../state/fragment.ts";
import { sampleFace } from "./confusion.ts";

/** The page's link to Explore, with other fields. */
export function exploreLink(fields: Texts) {
  const url = new URL(find("#to-explore", HTMLAnchorElement).href);
  return Object.assign(url, { hash: writeLink({ ...fields, range: RANGE }) }).href;
}

export const isMistake = ({ label, read, labels, reads }: Picture) =>
  labels ? String(labels) !== String(reads) : label !== null && label !== read;

interface Options {
  /** Puts it on the pad. */
  choose: (sample: Sample) => void;
  /** The id of the sample that is on the pad. */
  chosen?: string;
  /** They lead to the model's own weights, so an earlier step has none. */
  hasLinks?: boolean;
}

export function pictureCard(
  { engine, graph: { classes } }: { engine: Engine; graph: Graph },
  picture: Picture,
  { choose, chosen, hasLinks }: Options,
) {
  const { sample, name, label, read, confidence, labels, reads } = picture;
  const isWrong = isMistake(picture);
  const named = (several: number[] | null, one: number | null): string =>
    (several ?? [Number(one)]).map((index) => classes[index]).join(", ") || _("no label");
  const why = new URL(location.href);
  why.searchParams.set("topic", "why");
  why.hash = writeLink({
    range: RANGE,
    sample,
    ...(isWrong && read !== null && !labels && { target: String(read), versus: String(label) }),
  });
  const links = html`<p class="links unpictured">
    <a href=${exploreLink({ sample })}>${_("Explore")}</a>
    ${read === null ? null : html`<a href=${why.href}>${_("Why")}</a>`}
  </p>`;
  const answer =
    read === null
      ? [classes.length ? "NaN" : name]
      : [named(reads, read), percent(confidence ?? 0)];
  return html`<li data-sample=${sample} aria-current=${sample === chosen || nothing}>
    <button title=${name} aria-label=${name} @click=${() => choose({ id: sample, label: name })}>
      ${sampleFace(engine, picture)}
    </button>
    ${line(isWrong ? "read wrong" : "read", answer)}
    ${isWrong ? line("note", [_("is %(label)s", { label: named(labels, label) })]) : null}
    ${hasLinks ? links : null}
  </li>`;
}

const line = (className: string, texts: string[]) =>
  html`<p class=${className} title=${texts.join(" ")} translate="no">${texts.map((text) => html`<span>${text}</span>`)}</p>`;
