/** Checks the answer to a lesson's question. */

import { find } from "../../common/dom.ts";
import { save, saved } from "../../state/work.ts";

const form = find("#question", HTMLFormElement);
const verdicts = [...find(".verdicts", HTMLElement, form).children];

/** Takes 60,000, 60 000, 60.000, 7.0, a minus sign and full-width digits as people mean them. */
function wholeNumber(typed: string): number | null {
  const text = typed
    .normalize("NFKC")
    .trim()
    .replace(/^[−–]/, "-")
    .replace(/[.。]$/, "");
  if (/^[-+]?[1-9]\d{0,2}([,.'’\s]\d{3})+$/.test(text)) return Number(text.replace(/[^-\d]/g, ""));
  return /^[-+]?\d+([.,]0+)?$/.test(text) ? Number.parseInt(text, 10) : null;
}

function say(verdict?: string) {
  for (const one of verdicts) one.toggleAttribute("hidden", one.className !== verdict);
}

const key = `lesson ${form.dataset.lesson}`;
const answer = form.elements.namedItem("answer") as RadioNodeList;
answer.value = saved(key) ?? "";
form.addEventListener("input", () => {
  save(key, answer.value);
  say();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const given = wholeNumber(answer.value);
  say(given === null ? "unread" : given === Number(form.dataset.answer) ? "right" : "wrong");
  verdicts.find((one) => !one.hasAttribute("hidden"))?.scrollIntoView({ block: "nearest" });
});
