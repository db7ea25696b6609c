/** What each page's Share dialog has: the link, copying, and a line that says how it went. */

import { dismissable, find, setText } from "./dom.js";
import { _ } from "./text.js";

export class Sharing {
  dialog = dismissable(find("#sharing", HTMLDialogElement));
  #link = find("#link", HTMLInputElement);
  #status = find("#share-status", HTMLElement);

  constructor() {
    find("#copy-link", HTMLElement).addEventListener("click", () => this.copy(this.#link));
    find("#local-note", HTMLElement).hidden = !/^(localhost|127\..*|\[::1\])$/.test(
      location.hostname,
    );
  }

  /**
   * @param {string} link
   * @param {boolean} hasUpload whether the link leaves a picture behind
   */
  open(link, hasUpload) {
    this.#link.value = link;
    find("#upload-note", HTMLElement).hidden = !hasUpload;
    this.say("");
    this.dialog.showModal();
  }

  /** @param {string} text */
  say(text) {
    setText(this.#status, text);
  }

  /**
   * A class reaches the server over plain HTTP, where there is no `navigator.clipboard`.
   * @param {HTMLInputElement | HTMLTextAreaElement} field
   */
  copy(field) {
    field.focus();
    field.select();
    const isCopied = document.execCommand("copy");
    this.say(isCopied ? _("Copied") : _("It is selected; copy it with the keyboard or the menu."));
  }
}
