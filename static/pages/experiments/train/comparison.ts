/** Two steps of a user's run: which filters moved, how the maps changed, and what was won or lost. */

import { largest, split, sum, type Tensor, topPlaces } from "../../../common/arrays.ts";
import { limitOf } from "../../../common/colours.ts";
import { find, make, setText, shape } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { signedScale } from "../../../common/palette.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _, decimal, wholeShare } from "../../../common/text.ts";
import { Legend } from "../../../components/legend.ts";
import { pictureCard } from "../../../components/picture-cards.ts";
import { ProgressTask, REST_MS } from "../../../components/progress-task.ts";
import { tile } from "../../../components/tiles.ts";
import type * as api from "../../../engine/api.d.ts";
import type { Fields } from "../../../state/fragment.ts";
import type { Parts } from "../types.ts";

const MOST = { maps: 6, pictures: 12, side: 64 };

export class Comparison {
  #base = find("#base", HTMLSelectElement);
  #progress = new ProgressTask(_("Comparing the steps"));
  #mapping = new LatestTask();
  #step = 0;
  /** The one whose maps are shown, unless that is the first. */
  #layer: string | null = null;
  #movements: { name: string; moved: number[] }[] = [];
  #input: object | null = null;
  #parts;

  constructor(parts: Parts) {
    this.#parts = parts;
    find("#comparison .working", HTMLElement).append(this.#progress.element);
    this.#base.addEventListener("change", () => {
      this.turnTo(this.#step, false);
      parts.changed();
    });
  }

  fields() {
    return { base: this.#base.selectedIndex > 0 && this.#base.value, layer: this.#layer };
  }

  restore(fields: Fields) {
    const { steps, layers } = this.#parts.graph;
    this.#base.value = fields.choice("base", steps.map(String)) ?? String(steps[0]);
    this.#layer = fields.choice(
      "layer",
      layers.map(({ name }) => name),
    );
  }

  turnTo(step: number, isMoving: boolean) {
    const query = { base: this.#base.value, step, limit: MOST.pictures };
    const panels = find(".compared", HTMLElement);
    this.#step = step;
    setText(
      find(".scrubber small", HTMLElement),
      find(`[value="${step}"]`, HTMLElement, this.#base).title,
    );
    panels.ariaBusy = "true";
    this.#progress.run(
      async (next) => {
        const { layers, won, lost }: api.Comparison = await this.#parts.engine.surveyed(
          "comparison",
          query,
          next(),
        );
        this.#movements = layers.map(({ name, moved }) => ({
          name,
          moved: moved.map((far) => far ?? Number.NaN),
        }));
        this.#showMovements();
        if (won && lost) {
          this.#showPictures(
            "#won",
            won,
            _("Won: %(count)s", { count: won.total }),
            _("Right at step %(step)s, but read like this at step %(base)s.", query),
          );
          this.#showPictures(
            "#lost",
            lost,
            _("Lost: %(count)s", { count: lost.total }),
            _("Right at step %(base)s, but read like this at step %(step)s.", query),
          );
        }
        panels.ariaBusy = "false";
        this.showMaps(this.#input);
      },
      { delay: isMoving ? REST_MS : 0 },
    );
  }

  showMaps(input: object | null) {
    this.#input = input;
    const [about, movement] = [find("#changed-about", HTMLElement), this.#chosen];
    if (!input || !movement) {
      this.#mapping.cancel();
      setText(about, "");
      return find("#changed", HTMLElement).replaceChildren();
    }
    const { name, moved } = movement;
    const filters = topPlaces(moved, MOST.maps);
    const steps = [Number(this.#base.value), this.#step];
    const query = { layers: `${name}:${filters.join("+")}:${MOST.side}`, grid: "true" };
    this.#mapping.run(
      async () => {
        const readings = await Promise.all(
          steps.map((step) => this.#parts.engine.activations(input, { ...query, step })),
        );
        const [before, after] = readings.flatMap(({ tensors }) => tensors.get(name) ?? []);
        setText(about, _("The filters of %(name)s that moved most.", { name }));
        showChange(filters, steps, before, after);
      },
      (error) => {
        setText(about, reasonFor(error));
        find("#changed", HTMLElement).replaceChildren();
      },
    );
  }

  get #chosen() {
    return this.#movements.find(({ name }) => name === this.#layer) ?? this.#movements.at(0);
  }

  #showMovements() {
    const most = Math.max(1e-9, ...this.#movements.map(({ moved }) => largest(moved) || 0));
    const rows = this.#movements.map(({ name, moved }) => {
      const d = moved.map((far, i) => `M${i} 1h0.85v${-far / most || 0}h-0.85z`).join("");
      const bars = shape(
        "svg",
        { viewBox: `0 0 ${moved.length} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
        shape("path", { d }),
      );
      const row = make(
        "button",
        "",
        Object.assign(make("span", "", name), { translate: false }),
        bars,
        make("b", "", moved.some(Number.isNaN) ? "NaN" : wholeShare(sum(moved) / moved.length)),
      );
      row.ariaPressed = String(name === this.#chosen?.name);
      row.addEventListener("click", () => {
        this.#layer = name;
        for (const other of rows) other.ariaPressed = String(other === row);
        this.showMaps(this.#input);
        this.#parts.changed();
      });
      return row;
    });
    find("#moved", HTMLElement).replaceChildren(...rows);
  }

  #showPictures(id: string, { pictures, total }: api.Gallery, title: string, words: string) {
    const [heading, note, list] = find(id, HTMLElement).children;
    setText(heading, title);
    const some = total > pictures.length ? _("These are the most confident.") : "";
    setText(note, total ? `${words} ${some}` : "");
    list.replaceChildren(
      ...pictures.map((one) =>
        pictureCard(this.#parts, one, (sample) => this.#parts.inputPanel.openSample(sample), false),
      ),
    );
  }
}

/**
 * A column for each filter: its map at both steps, and the difference. A dense unit has one number.
 */
function showChange(filters: number[], steps: number[], before: Tensor, after: Tensor) {
  const rows = [
    before.values,
    after.values,
    after.values.map((value, i) => value - before.values[i]),
  ];
  const shade = { scale: signedScale(), limit: Math.max(...rows.map((values) => limitOf(values))) };
  const titles = [...steps.map((step) => _("Step %(step)s", { step })), _("Change")];
  const table = find("#changed", HTMLElement);
  table.style.setProperty("--columns", String(filters.length));
  table.replaceChildren(
    new Legend("").show(shade.scale, shade.limit, "").element,
    ...filters.map((index) => make("span", "note", `#${index}`)),
    ...rows.flatMap((values, i) => [
      make("span", "", titles[i]),
      ...split(values, filters.length).map((map) =>
        map.length > 1
          ? tile(map, Number(after.shape.at(-1)), shade, 96)
          : make("b", "", decimal(map[0])),
      ),
    ]),
  );
}
