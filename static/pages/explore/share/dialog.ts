/** The Share dialog: a link to this view, a file of what is selected, or the request for that. */

import { find, make } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import type { Address } from "../../../components/input/address.ts";
import type { InputPanel } from "../../../components/input/panel.ts";
import type { Sharing } from "../../../components/sharing.ts";
import type { Engine } from "../../../engine/engine.ts";
import type { Store } from "../store.ts";
import type { Wiring } from "../wiring.ts";
import { type Export, exportsOf } from "./exports.ts";
import { asCurl, asPython } from "./snippets.ts";

const hasSteps = () => _("The server does not have the steps that you took. Undo them first.");

export class ShareDialog {
  #sharing;
  #what = find("#what", HTMLSelectElement);
  #code = find("#code", HTMLTextAreaElement);
  #formats = ["png", "json", "npz"].map((name) =>
    find(`[name=format][value=${name}]`, HTMLInputElement),
  );
  #parts;
  #exports: Export[] = [];
  #language = asCurl;
  #input = {};

  constructor(parts: {
    model: string;
    engine: Engine;
    wiring: Wiring;
    store: Store;
    inputPanel: InputPanel;
    address: Address;
    sharing: Sharing;
    latestInput: () => Promise<object>;
  }) {
    this.#parts = parts;
    this.#sharing = parts.sharing;
    const on = (id: string, press: () => void) =>
      find(id, HTMLElement).addEventListener("click", press);
    on("#save", () => this.#save());
    on("#copy-curl", () => this.#copyCode(asCurl));
    on("#copy-python", () => this.#copyCode(asPython));
    this.#sharing.dialog.addEventListener("change", () => this.#show());
  }

  async open() {
    const { wiring, store, inputPanel, address, latestInput } = this.#parts;
    this.#input = await latestInput();
    const link = await address.link();
    this.#exports = exportsOf(wiring, store.state);
    this.#what.replaceChildren(...this.#exports.map(({ title }) => make("option", "", title)));
    this.#formats[0].checked = true;
    this.#show();
    this.#sharing.open(link, inputPanel.hasUpload);
  }

  #show() {
    const { isJsonOnly = false } = this.#exports[this.#what.selectedIndex];
    for (const radio of this.#formats) {
      radio.disabled = isJsonOnly && radio.value !== "json";
      if (isJsonOnly) radio.checked = !radio.disabled;
    }
    const { path, ...request } = this.#request();
    const url = this.#parts.engine.url(path);
    this.#code.value = "updates" in this.#input ? hasSteps() : this.#language({ ...request, url });
    this.#sharing.say("");
  }

  #request() {
    const { stem, path, query, isJsonOnly, ...own } = this.#exports[this.#what.selectedIndex];
    const format = this.#formats.find(({ checked }) => checked)?.value ?? "json";
    const { scale } = this.#parts.store.state;
    const isScaled =
      format === "png" && ["/activations", "/gradients"].includes(path) && scale !== "layer";
    const search = String(
      new URLSearchParams({ ...query, ...(!isJsonOnly && { format }), ...(isScaled && { scale }) }),
    );
    return {
      path: `${path}?${search.replaceAll("%2C", ",")}`,
      input: "body" in own && !("updates" in this.#input) ? own.body : this.#input,
      file: `${this.#parts.model}-${stem}.${format}`,
    };
  }

  #save() {
    const { path, input, file } = this.#request();
    this.#sharing.save(this.#parts.engine.file(path, input), file);
  }

  #copyCode(language: typeof asCurl) {
    this.#language = language;
    this.#show();
    this.#sharing.copy(this.#code);
  }
}
