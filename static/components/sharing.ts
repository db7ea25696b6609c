/** The Share dialog: the link, an iframe, a picture, and a line that says how it went. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { embedded, find, make } from "../common/dom.ts";
import { reasonFor } from "../common/errors.ts";
import { track } from "../common/tasks.ts";
import { _, language } from "../common/text.ts";
import { site } from "../engine/site.ts";
import { menu } from "./choices.ts";
import { Dialog } from "./dialog.ts";
import { screenshotOf } from "./screenshot.ts";
import type { Content } from "./view.ts";

const FRAME = { width: "760", height: "480" };

/** A page's own part of the dialog. */
export interface Exporting {
  /** It includes `status()`. */
  view: () => Content;
  /** Whether it offers files or code, which use an uploaded picture. */
  hasFiles: boolean;
}

export class Sharing {
  dialog = new Dialog("sharing");
  #status = signal("");
  /** Which part of the page is chosen for a picture. */
  #part = signal(0);

  /** @param hasUpload whether the link leaves a picture behind */
  open(link: string, hasUpload: boolean, exporting?: Exporting) {
    const parts = picturableParts();
    const subject = parts.findIndex(({ dataset }) => "subject" in dataset);
    this.#part.value = Math.max(0, subject);
    this.say("");
    this.dialog.open(exporting ? _("Share and export") : _("Share"), () => [
      this.#link(link, hasUpload, !!exporting?.hasFiles),
      this.#frame(link),
      this.#pictures(parts),
      exporting ? exporting.view() : this.status(),
    ]);
  }

  status() {
    return html`<p id="share-status" class="status" role="status">${this.#status.value}</p>`;
  }

  say(text: string) {
    this.#status.value = text;
  }

  /** @param file its name */
  async save(content: Promise<Blob>, file: string) {
    try {
      download(await content, file);
      this.say(_("Saving as %(file)s", { file }));
    } catch (error) {
      this.say(reasonFor(error));
    }
  }

  /** A class reaches the server over plain HTTP, where there is no `navigator.clipboard`. */
  copy(selector: string) {
    const field = find(selector, HTMLElement) as HTMLInputElement | HTMLTextAreaElement;
    field.focus();
    field.select();
    const isCopied = document.execCommand("copy");
    this.say(isCopied ? _("Copied") : _("It is selected; copy it with the keyboard or the menu."));
  }

  #link(link: string, hasUpload: boolean, hasFiles: boolean) {
    const isLocal = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);
    const aboutUpload = hasFiles
      ? _(
          "Your uploaded picture cannot travel in a link. The link opens this view on a sample; files and code below do use your picture.",
        )
      : _("An uploaded picture cannot travel in a link, so a sample stands in.");
    return html`
      <label for="link">${_("A link to this view")}</label>
      <div class="line">
        <input id="link" readonly .value=${live(link)}>
        <button type="button" id="copy-link" class="button main"
          @click=${() => this.copy("#link")}>${_("Copy link")}</button>
      </div>
      <p id="upload-note" class="notice" ?hidden=${!hasUpload}>${aboutUpload}</p>
      ${site.exported && credits()}
      <p id="local-note" class="note" ?hidden=${!isLocal}>
        ${_("This address works only on a computer that runs convscope itself.")}
      </p>`;
  }

  #frame(link: string) {
    return html`
      <label for="frame-code">${_("This view alone, in a page or slide")}</label>
      <div class="line">
        <input id="frame-code" readonly .value=${live(frameCode(link))}>
        <button type="button" id="copy-frame" class="button"
          @click=${() => this.copy("#frame-code")}>${_("Copy iframe code")}</button>
      </div>
      <p class="note" ?hidden=${!!site.exported}>
        ${_("The server must list that page’s site in CONVSCOPE_FRAME_ORIGINS.")}
      </p>`;
  }

  #pictures(parts: HTMLElement[]) {
    const names = parts.map(({ dataset }) => dataset.picture ?? "");
    const save = () => {
      const part = parts[this.#part.value];
      const name = (part.id || part.dataset.figure) ?? "picture";
      this.save(track(screenshotOf(part)), `convscope-${name}.png`);
    };
    return html`<div id="pictures" class="pictures-line" ?hidden=${!parts.length}>
      <label for="picture">${_("A picture for slides")}</label>
      <div class="line">
        ${menu(names, this.#part.value, (index) => (this.#part.value = index), { id: "picture" })}
        <button type="button" id="save-picture" class="button"
          @click=${save}>${_("Save picture")}</button>
      </div>
    </div>`;
  }
}

export function download(content: Blob, name: string) {
  const href = URL.createObjectURL(content);
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const credits = () => html`<p class="note">
  <a href="${embedded("routes").root}credits.txt">${_("Credits for the sample digits and photos")}</a>
</p>`;

/** The parts of the page that can now be saved as pictures. One with `data-subject` is offered first. */
const picturableParts = () =>
  [...document.querySelectorAll("[data-picture]")]
    .filter((part) => part instanceof HTMLElement)
    .filter((part) => part.offsetHeight && getComputedStyle(part).visibility === "visible")
    // Below the 3D view, the layers are only a row of legends.
    .filter((part) => !part.matches("[data-view='3d'] > .layers"));

/** The frame keeps this page's language, whatever its reader's browser prefers. */
function frameCode(link: string) {
  const url = new URL(link);
  const fields = new URLSearchParams(url.hash.slice(1));
  fields.delete("present");
  url.hash = `embed=1&${String(fields).replaceAll("%2C", ",")}`;
  url.searchParams.set("lang", language.split("-")[0]);
  return Object.assign(make("iframe", ""), { src: url.href, title: document.title, ...FRAME })
    .outerHTML;
}
