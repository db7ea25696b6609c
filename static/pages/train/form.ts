/** The settings of the next run, and the editor of its layers. */

import { find, make, setText } from "../../common/dom.ts";
import { Refusal } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { Controls } from "../../components/controls.ts";
import { StackEditor } from "../../components/stack-editor.ts";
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

/** A few drawings need far less training than the digits do. */
const FOR_DATA = { own: { length: 2000 }, digits: { length: 20_000 } };

export class Form {
  #element = find("#settings", HTMLElement);
  #size = find("#network-size", HTMLElement);
  #shows: ((settings: Settings) => void)[] = [];
  #settings: Settings;
  #classes = 0;
  #change;
  #seed;
  #editor;

  constructor(
    settings: Settings,
    change: (change: Partial<Settings>) => void,
    tell: (words: string) => void,
  ) {
    this.#settings = settings;
    this.#change = change;
    // A field that cannot be read holds the reason itself.
    const tellOrExplain = (words: string) => {
      const field = document.querySelector("main input:invalid");
      tell(words || (field instanceof HTMLInputElement ? field.validationMessage : ""));
    };
    this.#seed = new Controls<Settings>({
      doc: () => this.#settings,
      update: change,
      tell: tellOrExplain,
    });
    const { caption, input } = this.#seed.field(_("Seed"), "seed", SEEDS);
    const fields = choices.map(([key, choice]) => this.#field(key, choice));
    const flags = fields.filter((field) => field.matches(".toggle"));
    this.#element.append(
      this.#networks(),
      ...fields.filter((field) => !flags.includes(field)),
      make("div", "setting", caption, input),
      make("div", "flags", ...flags),
    );
    this.#editor = new StackEditor({
      doc: () => ({ input: INPUT, layers: this.#settings.layers }),
      update({ layers }) {
        checkStack({ input: INPUT, layers });
        change({ layers });
      },
      tell: tellOrExplain,
    });
    find("#editor", HTMLElement).append(...this.#editor.elements, this.#editor.adding);
  }

  /** @param classes how many there are */
  show(settings: Settings, classes: number) {
    if (settings === this.#settings && classes === this.#classes) return;
    const isSameStack =
      classes === this.#classes &&
      JSON.stringify(settings.layers) === JSON.stringify(this.#settings.layers);
    const isSameSeed = this.#classes > 0 && settings.seed === this.#settings.seed;
    [this.#settings, this.#classes] = [settings, classes];
    for (const show of this.#shows) show(settings);
    if (!isSameSeed) this.#seed.show(settings);
    if (isSameStack) return;
    const doc = { input: INPUT, layers: settings.layers };
    this.#editor.show(doc);
    this.#editor.showCosts(doc);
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
