/** Errors, in words, beside the pad. */

import { signal } from "@preact/signals-core";
import { find } from "../../common/dom.ts";
import { reasonFor, Unreachable } from "../../common/errors.ts";
import { _ } from "../../common/text.ts";
import { site } from "../../engine/site.ts";
import { alertNotice } from "../notice.ts";
import { mount } from "../view.ts";

const howToGet = (title: string, command: string) =>
  site.exported
    ? _("%(title)s is not in this copy. To use it, run: %(command)s", { title, command })
    : _("%(title)s is not downloaded. Run this on the server, then reload: %(command)s", {
        title,
        command,
      });

export class Notice {
  #words = signal("");
  #outlastsReadings = false;

  constructor() {
    mount(find(".input-panel", HTMLElement), () =>
      alertNotice(this.#words.value, { id: "notice", dismiss: () => this.hide() }),
    );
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

  aboutAbsentModel(title: string, command: string) {
    this.#show(howToGet(title, command), true);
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
    this.#words.value = "";
  }

  #show(text: string, outlastsReadings: boolean) {
    this.#outlastsReadings = outlastsReadings;
    this.#words.value = text;
  }
}
