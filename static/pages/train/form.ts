/** The settings of the next run, and the editor of its layers. */

import { signal } from "@preact/signals-core";
import { find, make, setText } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { Controls } from "../../components/controls.ts";
import { StackEditor } from "../../components/stack-editor.ts";
import { mount } from "../../components/view.ts";
import { architectureOf } from "../../engine/stack/costs.ts";
import { checkStack } from "../../engine/stack/layers.ts";
import { completed, INPUT } from "../../engine/training/build.ts";
import {
  choices,
  NETWORKS,
  networkId,
  networkSettings,
  SEEDS,
} from "../../engine/training/settings.ts";
import type { Settings } from "../../engine/training/train.ts";
import { watch } from "../../state/store.ts";

/** A few drawings need far less training than the digits do. */
const FOR_DATA = { own: { length: 2000 }, digits: { length: 20_000 } };

export class Form {
  #element = find("#settings", HTMLElement);
  #size = find("#network-size", HTMLElement);
  #shows: ((settings: Settings) => void)[] = [];
  #settings;
  #classes = 0;
  #change;

  constructor(
    settings: Settings,
    change: (change: Partial<Settings>) => void,
    tell: (words: string) => void,
  ) {
    this.#settings = signal(settings);
    this.#change = change;
    const seed = new Controls<Settings>({ doc: () => this.#settings.value, update: change });
    const seedField = make("div", "setting");
    mount(seedField, () => {
      const { caption, input } = seed.field(_("Seed"), "seed", SEEDS);
      return [caption, input];
    });
    const fields = choices.map(([key, choice]) => this.#field(key, choice));
    const flags = fields.filter((field) => field.matches(".toggle"));
    this.#element.append(
      this.#networks(),
      ...fields.filter((field) => !flags.includes(field)),
      seedField,
      make("div", "flags", ...flags),
    );
    const editor = new StackEditor(
      {
        doc: () => ({ input: INPUT, layers: this.#settings.value.layers }),
        update({ layers }) {
          checkStack({ input: INPUT, layers });
          change({ layers });
        },
      },
      tell,
    );
    mount(find("#editor", HTMLElement), () => [editor.view(), editor.adding()]);
    watch(() => seed.mistake || editor.fields.mistake, tell);
  }

  /** @param classes how many there are */
  show(settings: Settings, classes: number) {
    if (settings === this.#settings.peek() && classes === this.#classes) return;
    this.#settings.value = settings;
    this.#classes = classes;
    for (const show of this.#shows) show(settings);
    setText(this.#size, sizeOf(settings.layers, classes));
  }

  #networks() {
    const own = Object.assign(new Option(_("Your network"), ""), { hidden: true });
    const menu = make(
      "select",
      "button",
      ...Object.entries(NETWORKS).map(([id, { title }]) => new Option(title, id)),
      own,
    );
    menu.addEventListener("change", () => this.#change(networkSettings(menu.value)));
    this.#shows.push((settings) => (menu.value = networkId(settings) ?? ""));
    return make("label", "setting", _("Network"), Object.assign(menu, { name: "network" }));
  }

  #field(
    key: (typeof choices)[0][0],
    { label, options, format = String }: (typeof choices)[0][1],
  ): HTMLElement {
    if (typeof options[0] === "boolean") {
      const box = Object.assign(make("input", ""), { type: "checkbox", role: "switch", name: key });
      box.addEventListener("change", () => this.#change({ [key]: box.checked }));
      this.#shows.push((settings) => (box.checked = !!settings[key]));
      return make("label", "toggle", box, label);
    }
    const menu = make(
      "select",
      "button",
      ...options.map((value) => new Option(format(value), value)),
    );
    const field = make("label", "setting", label, Object.assign(menu, { name: key }));
    menu.addEventListener("change", () => {
      const value = options[menu.selectedIndex];
      this.#change({ [key]: value, ...(key === "data" && FOR_DATA[value as "own"]) });
    });
    this.#shows.push((settings) => {
      // Setting it while it is open would move the user's choice.
      if (menu.dataset.shown !== String(settings[key]))
        menu.value = menu.dataset.shown = String(settings[key]);
      field.hidden = key === "count" && settings.data === "own";
    });
    return field;
  }
}

function sizeOf(layers: Settings["layers"], classes: number): string {
  try {
    return _("%(count)s parameters", {
      count: architectureOf(INPUT, completed(layers, classes)).parameters,
    });
  } catch (error) {
    if (error instanceof Refusal) return ""; // The editor gives the reason, beside the layer.
    throw error;
  }
}
