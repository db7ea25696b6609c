/** The Share dialog: a link to this view, a file of what is selected, or the request for that. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { _ } from "../../../common/text.ts";
import { menu, radios } from "../../../components/choices.ts";
import { note } from "../../../components/notice.ts";
import type { Sharing } from "../../../components/sharing.ts";
import { frameStaysHere } from "../../../engine/frame.ts";
import { site } from "../../../engine/site.ts";
import type { Parts } from "../parts.ts";
import { type Export, exportsOf } from "./exports.ts";
import { asCurl, asPython } from "./snippets.ts";

const FORMATS: Record<string, string> = { png: "PNG", json: "JSON", npz: "NPZ" };

type Given = Parts & {
  model: string;
  address: { link: () => Promise<string> };
  sharing: Sharing;
  latestInput: () => Promise<object>;
};

export class ShareDialog {
  #parts;
  #choice = signal({ index: 0, format: "png", language: asCurl });

  constructor(parts: Given) {
    this.#parts = parts;
  }

  /** @param isWanted whether the user has asked for a file, and not for the link */
  async open(isWanted: boolean) {
    const { wiring, store, inputPanel, address, sharing, latestInput } = this.#parts;
    inputPanel.cover?.freeze();
    const whyNot = whyNoFiles() || (inputPanel.cover ? frameStaysHere() : "");
    const input = whyNot ? {} : await latestInput();
    const link = await address.link();
    const exports = exportsOf(wiring, store.state);
    this.#choose({ index: 0, format: exports[0].isJsonOnly ? "json" : "png" });
    sharing.open(link, inputPanel.cover ? "frame" : inputPanel.hasUpload, {
      view: () => (whyNot ? note(whyNot) : this.#files(exports, input)),
      hasFiles: !whyNot,
      isWanted,
    });
  }

  #choose(change: { index?: number; format?: string; language?: typeof asCurl }) {
    this.#choice.value = { ...this.#choice.value, ...change };
    this.#parts.sharing.say("");
  }

  #files(exports: Export[], shownInput: object) {
    const { engine, sharing } = this.#parts;
    const { index, format, language } = this.#choice.value;
    const { path, input, file } = this.#request(exports[index], format, shownInput);
    const code =
      "updates" in shownInput
        ? _("The server does not have the steps that you took. Undo them first.")
        : language({ url: engine.url(path), input, file });
    const titles = exports.map(({ title }) => title);
    const chooseFile = (index: number) =>
      this.#choose({ index, format: exports[index].isJsonOnly ? "json" : format });
    const formats = radios({
      name: "format",
      label: _("Format"),
      options: FORMATS,
      chosen: format,
      choose: (format) => this.#choose({ format }),
      isDisabled: (format) => !!exports[index].isJsonOnly && format !== "json",
    });
    const copy = (language: typeof asCurl) => () => {
      this.#choose({ language });
      sharing.copy("#code");
    };
    return html`
      <label for="what">${_("A file")}</label>
      <div class="line">
        ${menu(titles, index, chooseFile, { id: "what" })}
        <span translate="no">${formats}</span>
        <button type="button" id="save" class="button"
          @click=${() => sharing.save(engine.file(path, input), file)}>${_("Save")}</button>
      </div>
      <label for="code">${_("The request for that file")}</label>
      <textarea id="code" rows="4" readonly .value=${code}></textarea>
      <div class="line">
        <button type="button" id="copy-curl" class="button"
          @click=${copy(asCurl)}>${_("Copy as curl")}</button>
        <button type="button" id="copy-python" class="button"
          @click=${copy(asPython)}>${_("Copy as Python")}</button>
      </div>`;
  }

  #request({ stem, path, query, isJsonOnly, ...own }: Export, format: string, input: object) {
    const scale = this.#parts.store.get("scale");
    const isScaled =
      format === "png" && ["/activations", "/gradients"].includes(path) && scale !== "layer";
    const search = String(
      new URLSearchParams({ ...query, ...(!isJsonOnly && { format }), ...(isScaled && { scale }) }),
    );
    return {
      path: `${path}?${search.replaceAll("%2C", ",")}`,
      input: "body" in own && !("updates" in input) ? own.body : input,
      file: `${this.#parts.model}-${stem}.${format}`,
    };
  }
}

/** Only a server can make files. */
function whyNoFiles() {
  if (site.baseModel)
    return _(
      "This network is only in this browser, so its links open only here. The Train page saves it as files.",
    );
  return site.exported
    ? _("Saving figures and numbers as files needs the server. Run: convscope serve")
    : "";
}
