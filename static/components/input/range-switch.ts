/** The switch beside the answer that chooses the range of a user's own model's pixels. */

import { find } from "../../common/dom.ts";
import { RANGE } from "../../engine/range.ts";
import type { Ranges } from "../../engine/site.ts";
import { save, saved } from "../../state/work.ts";

export function connectRangeSwitch({ usual, key }: Ranges, choose: (range: string) => void) {
  const section = find("#pixel-range", HTMLElement);
  const chosen = find(`[value="${RANGE ?? usual ?? ""}"]`, HTMLInputElement, section);
  chosen.checked = true;
  if (RANGE) {
    section.hidden = false;
    for (const note of section.querySelectorAll("p")) note.hidden = !note.hidden;
  }
  section.addEventListener("change", ({ target }) => {
    save("range has focus", true);
    choose((target as HTMLInputElement).value);
  });
  if (saved("range has focus")) chosen.focus({ preventScroll: true, focusVisible: false });
  save("range has focus", false);
  save(key, RANGE ?? null);
}
