/** What each page's Share dialog has: the link, an iframe, a picture, and a line that says how it went. */

import { dismissable, find, make, setText } from "../common/dom.ts";
import { reasonFor } from "../common/errors.ts";
import { track } from "../common/tasks.ts";
import { _, language } from "../common/text.ts";
import { pictureOf } from "./picture.ts";

const FRAME = { width: "760", height: "480" };

export class Sharing {
  dialog = dismissable(find("#sharing", HTMLDialogElement));
  #link = find("#link", HTMLInputElement);
  #frame = find("#frame-code", HTMLInputElement);
  #picture = find("#picture", HTMLSelectElement);
  #status = find("#share-status", HTMLElement);
  /**
   * The parts of the page that can now be saved as pictures. One with `data-subject` is offered first.
   */
  #parts: HTMLElement[] = [];

  constructor() {
    find("#copy-link", HTMLElement).addEventListener("click", () => this.copy(this.#link));
    find("#copy-frame", HTMLElement).addEventListener("click", () => this.copy(this.#frame));
    find("#save-picture", HTMLElement).addEventListener("click", () => {
      const part = this.#parts[this.#picture.selectedIndex];
      const name = (part.id || part.dataset.figure) ?? "picture";
      this.save(track(pictureOf(part)), `convscope-${name}.png`);
    });
    find("#local-note", HTMLElement).hidden = !/^(localhost|127\..*|\[::1\])$/.test(
      location.hostname,
    );
  }

  /** @param hasUpload whether the link leaves a picture behind */
  open(link: string, hasUpload: boolean) {
    this.#link.value = link;
    find("#upload-note", HTMLElement).hidden = !hasUpload;
    this.#frame.value = frameCode(link);
    this.#parts = [...document.querySelectorAll("[data-picture]")]
      .filter((part) => part instanceof HTMLElement)
      .filter((part) => part.offsetHeight && getComputedStyle(part).visibility === "visible")
      // Below the 3D view, the layers are only a row of legends.
      .filter((part) => !part.matches("[data-view='3d'] > .layers"));
    this.#picture.replaceChildren(
      ...this.#parts.map(({ dataset }) => make("option", "", dataset.picture ?? "")),
    );
    this.#picture.selectedIndex = Math.max(
      0,
      this.#parts.findIndex(({ dataset }) => "subject" in dataset),
    );
    find("#pictures", HTMLElement).hidden = !this.#parts.length;
    this.say("");
    this.dialog.showModal();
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

  say(text: string) {
    setText(this.#status, text);
  }

  /** A class reaches the server over plain HTTP, where there is no `navigator.clipboard`. */
  copy(field: HTMLInputElement | HTMLTextAreaElement) {
    field.focus();
    field.select();
    const isCopied = document.execCommand("copy");
    this.say(isCopied ? _("Copied") : _("It is selected; copy it with the keyboard or the menu."));
  }
}

export function download(content: Blob, name: string) {
  const href = URL.createObjectURL(content);
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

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
