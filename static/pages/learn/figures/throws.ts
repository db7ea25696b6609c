/** The chance of each total of two throws: the second list is flipped, and slid along the first. */

import { html } from "lit";
import { upTo } from "../../../common/arrays.ts";
import { marked } from "../../../common/numbers.ts";
import { _, brief } from "../../../common/text.ts";
import { type Content, styles } from "../../../components/view.ts";
import { slide } from "../../../engine/playground/solve.ts";
import { Slider } from "../controls.ts";
import { finding, type Start } from "../live-figure.ts";

/** The chances of the distances 1, 2, 3 and 4. */
const FIRST = [0.1, 0.2, 0.3, 0.4];
const SECOND = [0.4, 0.3, 0.2, 0.1];
/** The slider's first stop, before the shortest total, shows the second list as it is. */
const UNFLIPPED = 1;
/** The place of distance 1 in a lane, which leaves room for the second list to hang over either end. */
const START = SECOND.length - 1;

export const throws: Start = () => {
  const chances = slide({ input: FIRST, kernel: SECOND, flip: true, padding: "full" }).output;
  const format = (total: number) => (total === UNFLIPPED ? "–" : String(total));
  const slider = new Slider(_("Total"), {
    min: UNFLIPPED,
    max: chances.length + 1,
    value: 4,
    format,
  });
  const player = slider.player();
  return {
    view: () => drawn(chances, slider.value - 2),
    controls: [player, slider],
    motion: player,
  };
};

/** @param at counted from 0, the first throw's i and the second's at − i make this total */
function drawn(chances: number[], at: number) {
  const pairs = upTo(FIRST.length).filter((i) => at - i in SECOND);
  const first = FIRST.map((chance, i) => bar(`a=${i + 1}`, chance, i, pairs.includes(i)));
  const second = SECOND.map((chance, i) =>
    bar(`b=${i + 1}`, chance, at < 0 ? i : at - i, pairs.includes(at - i)),
  );
  const totals = chances.map((chance, i) => bar(`c=${i + 2}`, chance, i, i === at));
  const terms = pairs.map((i) => `${FIRST[i]}×${SECOND[at - i]}`).join(" + ");
  const words =
    at < 0 ? _("The second list is not flipped yet.") : `${terms} = ${marked(chances[at])}`;
  return html`
    <div class="throws">
      ${lane(_("First throw, a"), first)}
      ${lane(_("Second throw, b"), second)}
      ${lane(_("Where it ends, c = a + b"), totals)}
      ${finding(words)}
    </div>`;
}

const lane = (title: string, bars: Content) =>
  html`<div class="lane"><b class="lane-title">${title}</b><div>${bars}</div></div>`;

const bar = (label: string, chance: number, place: number, isUsed: boolean) => html`
  <div class=${isUsed ? "used" : ""} ${styles({ "--chance": chance, "--place": START + place })}>
    <span>${brief(chance)}</span><i></i><small>${label}</small>
  </div>`;
