/** Leaving for another model or experiment, which then opens with what is on this pad. */

import { location } from "../../common/host.ts";
import { rangeOf } from "../../engine/range.ts";
import { type Texts, writeLink } from "../../state/fragment.ts";
import { isPresenting } from "../../state/switches.ts";
import { save, saved } from "../../state/work.ts";
import { inputFields } from "./link.ts";
import type { InputPanel } from "./panel.ts";
import { handOnAsPhoto } from "./saved.ts";

/**
 * For the model menu, and each link marked `data-keeps-input`.
 * @param looksOf the fields that suit any model of this page
 */
export function connectNavigation(
  inputPanel: InputPanel,
  model: string,
  looksOf: () => Texts | Promise<Texts>,
) {
  const menu = document.querySelector("select#model");

  async function leave(url: URL, fieldsOf: typeof looksOf) {
    // Until then, the drawing that this page's address holds is not on the pad.
    await inputPanel.started;
    // While nothing has been done here, the next page opens with its own sample.
    const isSaved = !location.hash || inputPanel.isUntouched || inputPanel.handOn();
    const { scene, fit } = inputPanel.request;
    const input = isSaved ? {} : await inputFields(scene, fit === "none" && fit);
    const range = rangeOf(url.searchParams.get("model") ?? "");
    const fields = { ...(await fieldsOf()), ...input, range };
    url.hash = Object.values(fields).some(Boolean) ? writeLink(fields) : "";
    location.assign(url);
  }

  function switchTo(other: string) {
    const url = new URL(location.href);
    url.searchParams.set("model", other);
    save("model", other);
    leave(url, looksOf);
  }

  if (menu instanceof HTMLSelectElement) {
    if (saved("menu has focus")) menu.focus({ preventScroll: true, focusVisible: false });
    save("menu has focus", false);
    // Back may bring this very page again, with the menu as it was left.
    addEventListener("pageshow", () => (menu.value = model));
    menu.addEventListener("change", () => {
      const [{ value, text, dataset }] = menu.selectedOptions;
      if (dataset.command) {
        menu.value = model;
        inputPanel.notice.aboutAbsentModel(text, dataset.command);
        return;
      }
      save("menu has focus", true);
      switchTo(value);
    });
    inputPanel.onFile = () => {
      const { picture } = inputPanel.request.scene;
      // Those that are ready come first.
      const photoModel = menu.querySelector<HTMLOptionElement>("[data-photos]");
      const upload = picture?.upload;
      if (!("drawings" in menu.dataset) || !photoModel || !upload || !picture.isScenery) return;
      inputPanel.notice.aboutScenery(photoModel, () => {
        handOnAsPhoto(upload);
        switchTo(photoModel.value);
      });
    };
  }
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[data-keeps-input]");
    const isPlain = !event.ctrlKey && !event.metaKey && !event.shiftKey;
    if (!(link instanceof HTMLAnchorElement) || !isPlain) return;
    event.preventDefault();
    if (link.ariaCurrent) return;
    const { v: _version, ...own } = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    leave(new URL(link.href), () => ({ ...own, present: isPresenting() && "1" }));
  });
}
