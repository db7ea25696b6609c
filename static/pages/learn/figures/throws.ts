/** The chance of each total of two throws: the second list is flipped, and slid along the first. */

import { upTo } from "../../../common/arrays.ts";
import { make, setText } from "../../../common/dom.ts";
import { marked } from "../../../common/numbers.ts";
import { _, brief } from "../../../common/text.ts";
import { slide } from "../../../engine/playground/solve.ts";
import { Slider } from "../controls.ts";
import type { Start } from "../live-figure.ts";

/** The chances of the distances 1, 2, 3 and 4. */
const FIRST = [0.1, 0.2, 0.3, 0.4];
const SECOND = [0.4, 0.3, 0.2, 0.1];
/** The slider's first stop, before the shortest total, shows the second list as it is. */
const UNFLIPPED = 1;
/** The place of distance 1 in a lane, which leaves room for the second list to hang over either end. */
const START = SECOND.length - 1;

/** @param first distance */
function lane(title: string, letter: string, chances: number[], first: number) {
  const bars = chances.map((chance, i) => {
    const bar = make(
      "div",
      "",
      make("span", "", brief(chance)),
      make("i", ""),
      make("small", "", `${letter}=${first + i}`),
    );
    bar.style.setProperty("--chance", String(chance));
    return bar;
  });
  return {
    bars,
    element: make("div", "lane", make("b", "lane-title", title), make("div", "", ...bars)),
  };
}

export const throws: Start = ({ refresh }) => {
  const { output: totals } = slide({ input: FIRST, kernel: SECOND, flip: true, padding: "full" });
  const lanes = [
    lane(_("First throw, a"), "a", FIRST, 1),
    lane(_("Second throw, b"), "b", SECOND, 1),
    lane(_("Where it ends, c = a + b"), "c", totals, 2),
  ];
  const sentence = make("p", "finding");
  const format = (total: number) => (total === UNFLIPPED ? "–" : String(total));
  const slider = new Slider(
    _("Total"),
    { min: UNFLIPPED, max: totals.length + 1, value: 4, format },
    refresh,
  );
  const motion = slider.player();
  const put = (bar: HTMLElement, place: number, isUsed: boolean) => {
    bar.style.setProperty("--place", String(place));
    bar.classList.toggle("used", isUsed);
  };
  return {
    element: make("div", "throws", ...lanes.map(({ element }) => element), sentence),
    controls: [motion.button, slider.element],
    motion,
    show() {
      const [a, b, c] = lanes.map(({ bars }) => bars);
      // Counted from 0, the first throw's i and the second's at − i make this total.
      const at = slider.value - 2;
      const pairs = upTo(FIRST.length).filter((i) => at - i in SECOND);
      for (const [i, bar] of a.entries()) put(bar, START + i, pairs.includes(i));
      for (const [i, bar] of b.entries())
        put(bar, START + (at < 0 ? i : at - i), pairs.includes(at - i));
      for (const [i, bar] of c.entries()) put(bar, START + i, i === at);
      const terms = pairs.map((i) => `${FIRST[i]}×${SECOND[at - i]}`);
      setText(
        sentence,
        at < 0
          ? _("The second list is not flipped yet.")
          : `${terms.join(" + ")} = ${marked(totals[at])}`,
      );
    },
  };
};
