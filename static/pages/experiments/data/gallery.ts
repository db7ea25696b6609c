/** The user's pictures, a page at a time, so that their number makes no difference. */

import { find, setText } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _ } from "../../../common/text.ts";
import { pictureCard } from "../../../components/picture-cards.ts";
import type { Fields } from "../../../state/fragment.ts";
import type { Parts } from "../types.ts";

export type Choice = { label?: number; read?: number; page: number };

const PAGE = 48;

export class Gallery {
  #list = find("#gallery", HTMLElement);
  #turns = ["#earlier", "#later"].map((id) => find(id, HTMLButtonElement));
  #menus = (["label", "read"] as const).flatMap((key) => {
    const menu = document.getElementById(key);
    return menu instanceof HTMLSelectElement ? [{ key, menu }] : [];
  });
  #task = new LatestTask();
  #choice: Choice = { page: 0 };
  #asked = "";
  #parts;
  #onChoice;

  constructor(parts: Parts, onChoice: (choice: Choice) => void) {
    this.#parts = parts;
    this.#onChoice = onChoice;
    for (const { key, menu } of this.#menus)
      menu.addEventListener("change", () =>
        this.choose({
          ...this.#choice,
          [key]: menu.value ? Number(menu.value) : undefined,
          page: 0,
        }),
      );
    this.#turns.forEach((button, i) => {
      button.addEventListener("click", () => {
        const page = Math.max(0, this.#choice.page + 2 * i - 1);
        if (button.ariaDisabled !== "true") this.choose({ ...this.#choice, page });
      });
    });
  }

  choose(choice: Choice) {
    this.#turnTo(choice);
    this.#parts.changed();
    find("#range", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  fields() {
    const { label, read, page } = this.#choice;
    return { label: label?.toString(), read: read?.toString(), page: page > 0 && String(page + 1) };
  }

  restore(fields: Fields) {
    const indices = this.#parts.graph.classes.map((_name, index) => String(index));
    const chosen = this.#menus.flatMap(({ key }) => {
      const index = fields.choice(key, indices);
      return index ? [[key, Number(index)]] : [];
    });
    const page = fields.take("page", (text) =>
      /^[1-9]\d{0,5}$/.test(text) ? Number(text) - 1 : null,
    );
    this.#turnTo({ ...Object.fromEntries(chosen), page: page ?? 0 });
  }

  /** The card of the picture that is on the pad. */
  markChosen() {
    const sample = this.#parts.inputPanel.request.scene.picture?.sample;
    for (const card of this.#list.querySelectorAll("li"))
      card.ariaCurrent = String(card.dataset.sample === sample);
  }

  #turnTo(choice: Choice) {
    const { label, read, page } = choice;
    const query = { label, read, offset: page * PAGE, limit: PAGE };
    this.#choice = choice;
    if (JSON.stringify(query) === this.#asked) return;
    this.#asked = JSON.stringify(query);
    for (const { key, menu } of this.#menus) menu.value = choice[key]?.toString() ?? "";
    this.#onChoice(choice);
    this.#list.ariaBusy = "true";
    this.#task.cancel();
    this.#task.run(
      async (signal) => {
        const found = await this.#parts.engine.surveyed("gallery", query, { signal, report() {} });
        if (!signal.aborted) this.#show(found, page);
      },
      (error) => setText(find("#order", HTMLElement), reasonFor(error)),
    );
  }

  #show({ total, mistakes, pictures }: import("../../../engine/api.d.ts").Gallery, page: number) {
    const { inputPanel, graph } = this.#parts;
    if (page && !pictures.length)
      return this.#turnTo({ ...this.#choice, page: Math.max(0, Math.ceil(total / PAGE) - 1) });
    const [first, last] = [page * PAGE + 1, page * PAGE + pictures.length];
    setText(
      find("#range", HTMLElement),
      total ? _("%(first)s–%(last)s of %(total)s", { first, last, total }) : _("None"),
    );
    const order = _(
      "Mistakes: %(mistakes)s. The most confident come first, and then the right answers, from the least sure.",
      { mistakes },
    );
    setText(find("#order", HTMLElement), graph.labelled ? order : "");
    this.#turns.forEach((button, i) => {
      button.ariaDisabled = String(i ? last >= total : !page);
    });
    this.#list.replaceChildren(
      ...pictures.map((one) =>
        pictureCard(this.#parts, one, (sample) => inputPanel.openSample(sample)),
      ),
    );
    this.#list.ariaBusy = "false";
    this.markChosen();
  }
}
