/** Errors, in words, beside the pad. */

import { signal } from "@preact/signals-core";
import { find } from "../../common/dom.ts";
import { reasonFor, Unreachable } from "../../common/errors.ts";
import { location } from "../../common/host.ts";
import { _ } from "../../common/text.ts";
import { site } from "../../engine/site.ts";
import { alertNotice, type Offer } from "../notice.ts";
import { mount } from "../view.ts";

const howToGet = (title: string, command: string) =>
  site.exported
    ? _("%(title)s is not in this copy. To use it, run: %(command)s", { title, command })
    : _("%(title)s is not downloaded. Run this on the server, then reload: %(command)s", {
        title,
        command,
      });

export class Notice {
  #shown = signal<{ words: string; offer?: Offer }>({ words: "" });
  #outlastsReadings = false;

  constructor() {
    mount(find(".input-panel", HTMLElement), () => {
      const { words, offer } = this.#shown.value;
      return alertNotice(words, { id: "notice", offer, dismiss: () => this.hide() });
    });
  }

  /** The drawing itself could not be read; this stays until it can. */
  aboutReading(error: unknown) {
    const reason = reasonFor(error);
    const kept = _("%(reason)s Your drawing is kept; trying again.", { reason });
    this.#show(error instanceof Unreachable ? kept : reason, false);
  }

  /** A picture could not be opened; this stays until the pad next changes. */
  aboutFile(name: string, error: unknown) {
    this.#show(_("%(name)s was not opened. %(reason)s", { name, reason: reasonFor(error) }), true);
  }

  aboutLink(text: string) {
    this.#show(text, true);
  }

  aboutCamera(sentence: string, choose: () => void) {
    this.#show(sentence, true, { label: _("Choose a photo"), accept: choose });
  }

  aboutAbsentModel(title: string, command: string) {
    this.#show(howToGet(title, command), true);
  }

  /** @param model an entry of the menu, for photos */
  aboutScenery({ text: title, dataset: { command } }: HTMLOptionElement, accept: () => void) {
    const words = _("This looks like a photo, and this model reads only drawings.");
    if (command) this.#show(`${words} ${howToGet(title, command)}`, true);
    else this.#show(words, true, { label: _("Open it in %(title)s", { title }), accept });
  }

  aboutAnotherPath() {
    this.#show(
      _("On this input the model takes another path; the faded layers did not run as drawn."),
      false,
    );
  }

  aboutOtherNetwork() {
    this.#show(
      _("The server now has other weights than this page was given. Reload the page."),
      true,
    );
  }

  aboutNewerStep() {
    this.#show(_("Training has saved newer weights than this page was given."), true, {
      label: _("Show the newest"),
      accept: () => location.reload(),
    });
  }

  aboutNoFile() {
    this.#show(_("That holds no picture. Copy the picture itself, or save and upload it."), true);
  }

  readingArrived() {
    if (!this.#outlastsReadings) this.hide();
  }

  padChanged() {
    if (this.#outlastsReadings) this.hide();
  }

  hide() {
    if (this.#shown.peek().words) this.#shown.value = { words: "" };
  }

  #show(words: string, outlastsReadings: boolean, offer?: Offer) {
    this.#outlastsReadings = outlastsReadings;
    this.#shown.value = { words, offer };
  }
}
