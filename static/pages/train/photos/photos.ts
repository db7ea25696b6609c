/** Transfer learning on the user's own photos. While it is shown, it takes the place of the pad and the run. */

import { computed, effect, signal } from "@preact/signals-core";
import { html } from "lit";
import { find, isTyping } from "../../../common/dom.ts";
import { Refusal } from "../../../common/errors.ts";
import { _ } from "../../../common/text.ts";
import { follow, mount } from "../../../components/view.ts";
import type { Workbench } from "../../../engine/training/workbench.ts";
import { burstsOf } from "../../../engine/transfer/album.ts";
import { lackOfBase, loadBase } from "../../../engine/transfer/features.ts";
import { fileOf, joined, TRANSFERRED } from "../../../engine/transfer/network.ts";
import { watch } from "../../../state/store.ts";
import { undoHistory } from "../../../state/undo.ts";
import { handToExplore } from "../exploring.ts";
import type { Messages } from "../messages.ts";
import { photoFilesOf } from "./code.ts";
import { Collecting, DELETED } from "./collecting.ts";
import { droppedFiles } from "./files.ts";
import { curves, grounds } from "./results.ts";
import { Trainer } from "./trainer.ts";
import { Viewfinder } from "./viewfinder.ts";

export class Photos {
  isShown = signal(false);

  #bench;
  #messages;
  #trainer;
  #viewfinder;
  #collecting;

  constructor(bench: Workbench, messages: Messages) {
    this.#bench = bench;
    this.#messages = messages;
    this.#trainer = new Trainer(bench);
    this.#viewfinder = new Viewfinder(this.#trainer);
    this.#collecting = new Collecting(bench, messages, this.#viewfinder);
    this.#mount();
    this.#takeFiles();
    watch(
      () => this.isShown.value,
      (isShown) => {
        if (!isShown) return this.#viewfinder.clear();
        loadBase().catch(() => {}); // Start tries again, and says why.
        this.#trainer.resume();
      },
    );
  }

  /** From now on, a deletion in any tab also takes the photos that Undo and the viewfinder hold. */
  followDeletions() {
    watch(
      () => this.#bench.work.album.deletions,
      () => {
        undoHistory.clear();
        this.#viewfinder.clear();
        this.#messages.say(DELETED);
      },
    );
  }

  startButton() {
    const trainer = this.#trainer;
    const isBusy = !!trainer.activity.value;
    const press = () => {
      this.#messages.expire();
      if (isBusy) trainer.stop();
      else trainer.start();
    };
    return html`<div class="starting"><button type="button" id="start" class="button main"
      data-testid="start" @click=${press}>${isBusy ? _("Stop") : _("Start")}</button></div>`;
  }

  /** For PyTorch, by name. */
  async files() {
    return photoFilesOf(await this.#network());
  }

  async #network() {
    const { result, names } = this.#trainer;
    if (!result.value) throw new Refusal(_("Nothing is trained on these photos yet. Press Start."));
    return joined(result.value.learned, names.value);
  }

  #mount() {
    const host = find("#photos", HTMLElement);
    const side = find("#viewfinder", HTMLElement);
    effect(() => {
      find("main", HTMLElement).classList.toggle("own-photos", this.isShown.value);
      for (const part of [host, side]) part.hidden = !this.isShown.value;
    });
    const { progress } = this.#trainer;
    const goesBy = grounds(this.#trainer, ({ photo }) => this.#viewfinder.show(photo.bytes));
    mount(side, () => (this.isShown.value ? this.#viewfinder.view() : null));
    mount(host, () => {
      if (!this.isShown.value) return null;
      return html`${follow(() => this.#collecting.view())}
        <div class="learning">
          ${follow(() => this.#standing())}
          ${follow(() => progress.value && curves(progress.value))}
          ${follow(goesBy)}
        </div>`;
    });
  }

  #status = computed(() => {
    const { problem, activity, result } = this.#trainer;
    const { classes } = this.#bench.work.album;
    const lone = classes.find((one) => burstsOf(one).length === 1);
    if (lackOfBase() || problem.value)
      return { words: lackOfBase() || problem.value, isWarning: true };
    if (activity.value) return { words: activity.value };
    if (result.value && lone) {
      const words = _(
        "There is no honest accuracy yet: “%(name)s” has only one burst, so nothing is held out. Move the object or the camera, and add another.",
        { name: lone.name },
      );
      return { words, isWarning: true };
    }
    if (result.value)
      return {
        words: _("Only the last layer was trained. Test it with the camera or a new photo."),
      };
    return classes.every((one) => burstsOf(one).length > 1)
      ? { words: _("Press Start to train a new last layer on MobileNetV2’s frozen features.") }
      : { words: _("Give each class two bursts or more, from other angles. Then press Start.") };
  });

  #standing() {
    const { words, isWarning } = this.#status.value;
    const explore = () =>
      this.#messages.attempt(async () => handToExplore(TRANSFERRED, fileOf(await this.#network())));
    return html`<div class="standing">
      <p id="photo-status" class=${isWarning ? "finding notice" : "finding"} role="status">${words}</p>
      <button type="button" id="explore-photos" class="button unpictured"
        ?hidden=${!this.#trainer.result.value} @click=${explore}>${_("Open in Explore")}</button>
    </div>`;
  }

  /** The pad would send a file to the server, so it hears of none while the photos are shown. */
  #takeFiles() {
    const on = <Type extends "dragover" | "drop" | "paste">(
      type: Type,
      act: (event: WindowEventMap[Type]) => void,
    ) => {
      const take = (event: WindowEventMap[Type]) => {
        if (!this.isShown.value) return;
        event.stopImmediatePropagation();
        if (type !== "paste" || !isTyping(event)) event.preventDefault();
        act(event);
      };
      addEventListener(type, take, { capture: true });
    };
    on("dragover", () => {});
    on("paste", ({ clipboardData }) => {
      if (clipboardData?.files.length) this.#viewfinder.open(clipboardData.files[0]);
    });
    on("drop", ({ target, dataTransfer }) => {
      if (!dataTransfer || !(target instanceof Element)) return;
      const { files } = dataTransfer;
      const id = target.closest("[data-class]")?.getAttribute("data-class") ?? undefined;
      if (target.closest("#viewfinder") && files.length === 1 && files[0].type)
        this.#viewfinder.open(files[0]);
      else this.#collecting.add(() => droppedFiles(dataTransfer), id);
    });
  }
}
