/** The switch beside the answer that chooses the range of a user's own model's pixels. */

import { find } from "../common/dom.js";
import { save, saved } from "../common/work.js";
import { RANGE } from "../engine/range.js";

/**
 * @param {import("../engine/site.js").Ranges} ranges
 * @param {(range: string) => void} choose
 */
export function connectRangeSwitch({ usual, key }, choose) {
  const section = find("#pixel-range", HTMLElement);
  const chosen = find(`[value="${RANGE ?? usual ?? ""}"]`, HTMLInputElement, section);
  chosen.checked = true;
  if (RANGE) {
    section.hidden = false;
    for (const note of section.querySelectorAll("p")) note.hidden = !note.hidden;
  }
  section.addEventListener("change", ({ target }) => {
    save("range has focus", true);
    choose(/** @type {HTMLInputElement} */ (target).value);
  });
  if (saved("range has focus")) chosen.focus({ preventScroll: true, focusVisible: false });
  save("range has focus", false);
  save(key, RANGE ?? null);
}
