/** The code that puts a view in another site's page, and the choices that shape it. */

import { signal } from "@preact/signals-core";
import { html } from "lit";
import { make } from "../common/dom.ts";
import { _, language } from "../common/text.ts";
import { site } from "../engine/site.ts";
import { radios } from "./choices.ts";

type Choices = { embed: "bare" | "1"; theme: "light" | "dark" | "auto"; format: "html" | "quarto" };

/** It answers `common/frame-height.ts`. A page may hold it once, or once for each frame. */
const RESIZING = `<script>
addEventListener("message", ({ source, data }) => {
  for (const frame of document.querySelectorAll("iframe.convscope"))
    if (frame.contentWindow === source && data?.type === "convscope:height")
      frame.style.height = data.height + "px";
});
</script>`;

export class FrameCode {
  /** Most course pages are light, whatever their author's system prefers. */
  #choices = signal<Choices>({ embed: "bare", theme: "light", format: "html" });
  #copy;

  constructor(copy: () => void) {
    this.#copy = copy;
  }

  view(link: string) {
    const choices = this.#choices.value;
    const choice = (key: keyof Choices, label: string, options: Record<string, string>) =>
      radios({
        name: `frame-${key}`,
        label,
        options,
        chosen: choices[key],
        choose: (value) => (this.#choices.value = { ...choices, [key]: value }),
      });
    const themes = { light: _("Light"), dark: _("Dark"), auto: _("Auto") };
    return html`
      <label for="frame-code">${_("A frame for your own page")}</label>
      <div class="line">
        ${choice("embed", _("What the frame shows"), { 1: _("Whole view"), bare: _("Figure alone") })}
        ${choice("theme", _("Your page’s colours"), themes)}
      </div>
      <textarea id="frame-code" rows="4" readonly .value=${codeFor(link, choices)}></textarea>
      <div class="line">
        <span translate="no">${choice("format", _("Format"), { html: "HTML", quarto: "Quarto" })}</span>
        <button type="button" id="copy-frame" class="button"
          @click=${this.#copy}>${_("Copy iframe code")}</button>
      </div>
      <p class="note" ?hidden=${!!site.exported}>
        ${_("The server must list that page’s site in CONVSCOPE_FRAME_ORIGINS.")}
      </p>`;
  }
}

function codeFor(link: string, { embed, theme, format }: Choices) {
  const url = new URL(link);
  const fields = new URLSearchParams(url.hash.slice(1));
  for (const key of ["present", "embed", "theme"]) fields.delete(key);
  const isFixed = theme !== "auto";
  const own = isFixed ? `embed=${embed}&theme=${theme}` : `embed=${embed}`;
  url.hash = `${own}&${String(fields).replaceAll("%2C", ",")}`;
  // The frame keeps this page's language, whatever its reader's browser prefers.
  url.searchParams.set("lang", language.split("-")[0]);
  const frame = Object.assign(make("iframe", "convscope"), {
    src: url.href,
    title: document.title,
    width: "100%",
    height: "480",
    allow: "camera",
  });
  frame.style.border = "0";
  // A page shows through a frame only if the two agree on the scheme.
  if (isFixed) frame.style.setProperty("color-scheme", theme);
  if (format === "html") return `${frame.outerHTML}\n${RESIZING}`;
  // Or else Quarto's `embed-resources` would copy the page, which cannot run from there.
  frame.setAttribute("data-external", "1");
  return ["```{=html}", frame.outerHTML, RESIZING, "```"].join("\n");
}
