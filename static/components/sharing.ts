/** The Share dialog: a picture of the view, and its link. A frame, and what the page adds, are folded away. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { live } from "lit/directives/live.js";
import { embedded, find, make } from "../common/dom.ts";
import { reasonFor } from "../common/errors.ts";
import { location } from "../common/host.ts";
import { LatestTask, nextFrame } from "../common/tasks.ts";
import { _ } from "../common/text.ts";
import { site } from "../engine/site.ts";
import { menu } from "./choices.ts";
import { Dialog } from "./dialog.ts";
import { FrameCode } from "./frame-code.ts";
import { picturableParts, type Screenshot, screenshotOf } from "./screenshot.ts";
import { type Content, icon, styles } from "./view.ts";

const SHARE = "M10 12.5V3M6.5 6.5L10 3l3.5 3.5M6.5 9.5h-2V17h11V9.5h-2";

/** A page's own part of the dialog, under "More". */
export interface Exporting {
  view: () => Content;
  /** Whether it offers files or code, which use an uploaded picture. */
  hasFiles: boolean;
  /** Whether the user has asked for that part, so that the dialog opens with it in sight. */
  isWanted?: boolean;
}

export class Sharing {
  dialog = new Dialog("sharing");
  #frameCode = new FrameCode(() => this.copy("#frame-code"));
  #status = signal("");
  #part = signal<HTMLElement | undefined>(undefined);
  /** Of that part. The share sheet opens only right after a press, so this is made beforehand. */
  #picture = signal<Screenshot | "coming" | "none">("none");
  #picturing = new LatestTask();

  /** @param hasUpload whether the link leaves a picture behind, or a camera's frame */
  open(link: string, hasUpload: boolean | "frame", exporting?: Exporting) {
    const parts = picturableParts();
    this.#choose(parts.find(({ dataset }) => "subject" in dataset) ?? parts[0]);
    this.dialog.open(
      _("Share"),
      () => html`
        ${parts.length ? this.#preview(parts) : null}
        ${this.#link(link)}
        ${notes(hasUpload, !!exporting?.hasFiles)}
        <details id="share-more" class="more">
          <summary>${_("More")}</summary>
          ${exporting ? html`<section>${exporting.view()}</section>` : null}
          <section>${this.#frameCode.view(link)}</section>
          ${site.exported && credits()}
        </details>
        <p class="status" role="status">
          <span id="share-status" ?hidden=${!this.#status.value}>${this.#status.value}</span>
        </p>`,
    );
    const more = find("#share-more", HTMLDetailsElement);
    more.open = !!exporting?.isWanted;
    find(more.open ? "#share-more > summary" : "#copy-link", HTMLElement).focus();
    if (more.open) find("section", HTMLElement, more).scrollIntoView({ block: "nearest" });
  }

  say(text: string) {
    this.#status.value = text;
  }

  /** @param file its name */
  async save(content: Blob | Promise<Blob>, file: string) {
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

  #choose(part?: HTMLElement) {
    this.say("");
    this.#part.value = part;
    this.#picture.value = part ? "coming" : "none";
    this.#picturing.cancel();
    if (!part) return;
    const job = async (stop: AbortSignal) => {
      // Copying a large part takes a while, so the dialog is painted first.
      await nextFrame();
      await nextFrame();
      const picture = await screenshotOf(part);
      if (!stop.aborted) this.#picture.value = picture;
    };
    this.#picturing.run(job, (error) => {
      this.#picture.value = "none";
      this.say(reasonFor(error));
    });
  }

  #preview(parts: HTMLElement[]) {
    const names = parts.map(({ dataset }) => dataset.picture ?? "");
    const place = parts.indexOf(this.#part.value ?? parts[0]);
    const picture = this.#picture.value;
    const isMade = typeof picture === "object";
    const about = { id: "picture", label: _("What the picture shows") };
    const choosing = menu(names, place, (index) => this.#choose(parts[index]), about);
    return html`
      <div class="preview" aria-busy=${picture === "coming"}
        ${styles({ background: isMade ? picture.ground : undefined })}>
        ${isMade ? html`<img src=${picture.url} alt=${names[place]}>` : null}
      </div>
      <div class="line">
        <span class="parts">${parts.length > 1 ? choosing : names[0]}</span>
        <button type="button" id="save-picture" class="button" ?disabled=${!isMade}
          @click=${() => isMade && this.save(picture.file, picture.file.name)}
          >${_("Save picture")}</button>
      </div>`;
  }

  #link(link: string) {
    const hasSheet = "share" in navigator;
    const send = html`<button type="button" id="send" class="button main"
      ?disabled=${this.#picture.value === "coming"}
      @click=${() => this.#send(link)}>${icon(SHARE)}${_("Send")}</button>`;
    return html`<div class="line">
      <input id="link" readonly aria-label=${_("A link to this view")} .value=${live(link)}>
      <button type="button" id="copy-link" class="button ${hasSheet ? "" : "main"}"
        @click=${() => this.copy("#link")}>${_("Copy link")}</button>
      ${hasSheet ? send : null}
    </div>`;
  }

  /** Opens the system's share sheet. */
  async #send(url: string) {
    const picture = this.#picture.value;
    const plain = { title: document.title, url };
    const whole = typeof picture === "object" && { ...plain, files: [picture.file] };
    this.say("");
    try {
      await navigator.share(whole && navigator.canShare?.(whole) ? whole : plain);
    } catch (error) {
      // The user has closed the sheet, or has it open already.
      if (["AbortError", "InvalidStateError"].includes((error as Error).name)) return;
      this.say(_("This browser could not send it. Copy the link instead."));
    }
  }
}

export function download(content: Blob, name: string) {
  const href = URL.createObjectURL(content);
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** What the link cannot do. */
function notes(hasUpload: boolean | "frame", hasFiles: boolean) {
  const isLocal = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);
  const aboutUpload = hasFiles
    ? _(
        "Your uploaded picture cannot travel in a link. The link opens this view on a sample; files and code below do use your picture.",
      )
    : _("An uploaded picture cannot travel in a link, so a sample stands in.");
  const aboutFrame = _(
    "The link does not hold the camera’s frame. The picture above does show it.",
  );
  const words = hasUpload === "frame" ? aboutFrame : aboutUpload;
  return html`
    <p id="upload-note" class="notice" ?hidden=${!hasUpload}>${words}</p>
    <p id="local-note" class="note" ?hidden=${!isLocal}>
      ${_("This address works only on a computer that runs convscope itself.")}
    </p>`;
}

const credits = () => html`<p class="note">
  <a href="${embedded("routes").root}credits.txt">${_("Credits for the sample pictures")}</a>
</p>`;
