/** The list of runs, which is also the key to the charts. */

import { sum } from "../../common/arrays.ts";
import { find, make, setText } from "../../common/dom.ts";
import { _, counted, share } from "../../common/text.ts";
import { Chart } from "../../components/chart.ts";
import { COLOURS, curvesOf } from "../../components/training-curves.ts";
import { describe } from "../../engine/training/settings.ts";
import { seenBy } from "../../engine/training/train.ts";
import { type Entry, isKept } from "../../engine/training/work.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import type { Messages } from "./messages.ts";

const SCORES = ["accuracy", "loss"] as const;

export class Runs {
  #charts = SCORES.map((score) => new Chart(find(`#${score}-chart`, HTMLElement)));
  #list = find("#runs", HTMLElement);
  /** Rows are kept, so that one can be pressed while a run goes on. */
  #rows: Map<number, HTMLElement> = new Map();
  #plotted = "";
  #bench;
  #messages;

  constructor(bench: Workbench, messages: Messages) {
    this.#bench = bench;
    this.#messages = messages;
  }

  show() {
    const { entries, current } = this.#bench.work;
    const [kept, shown] = [entries.filter(isKept), entries.filter(({ isShown }) => isShown)];
    const lookOf = ({ number, run, isShown }: Entry) => {
      const others = (isShown ? shown.filter(isKept) : kept).map((other) => other.run);
      const settings = describe(
        run.settings,
        others.map((other) => other.settings),
      );
      const count = drawingsIn(run);
      const own = count && others.some((other) => drawingsIn(other) !== count);
      const words = own ? [settings, _("%(count)s drawings", { count })] : [settings];
      return { run, colour: (number - 1) % COLOURS, name: `${number}. ${words.join(" · ")}` };
    };
    const rows = kept.toReversed().map((entry) => {
      const { number, run, isShown } = entry;
      const [row, { name, colour }] = [this.#rows.get(number) ?? this.#row(number), lookOf(entry)];
      const [box, choose, seen, accuracy, remove] = row.children;
      const last = run.curve.at(-1)?.heldOut;
      this.#rows.set(number, row);
      row.className = `series-${colour}`;
      Object.assign(box, {
        checked: isShown,
        ariaLabel: _("Show run %(number)s on the charts", { number }),
      });
      setText(Object.assign(choose, { ariaCurrent: String(number === current) }), name);
      setText(seen, counted(seenBy(run)));
      setText(accuracy, run.hasDiverged ? _("diverged") : last ? share(last.accuracy) : "–");
      remove.ariaLabel = _("Remove run %(number)s", { number });
      return row;
    });
    if (
      rows.length !== this.#list.children.length ||
      rows.some((row, i) => row !== this.#list.children[i])
    )
      this.#list.replaceChildren(...rows);
    const plotted = JSON.stringify(
      shown.map(({ id, number, run }) => [id, number, run.settings.length, run.curve.at(-1)]),
    );
    if (plotted === this.#plotted) return;
    this.#plotted = plotted;
    for (const [i, score] of SCORES.entries())
      this.#charts[i].show(curvesOf(shown.map(lookOf), score));
  }

  #row(number: number) {
    const bench = this.#bench;
    const entry = () => bench.work.entries.find((one) => one.number === number) as Entry;
    const box = Object.assign(make("input", ""), { type: "checkbox" });
    const [choose, remove] = [
      make("button", "name"),
      make("button", "icon-button unpictured", "×"),
    ];
    box.addEventListener("change", () => bench.show(entry(), box.checked));
    choose.addEventListener("click", () => bench.choose(entry()));
    remove.addEventListener("click", () =>
      this.#messages.attempt(() => bench.remove(entry()), _("The run was removed.")),
    );
    return make("li", "", box, choose, make("span", "note"), make("b", ""), remove);
  }
}

const drawingsIn = ({ classes }: Entry["run"]) =>
  sum(classes.map(({ drawings }) => drawings.length));
