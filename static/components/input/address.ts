/** Keeps the address bar and the browser's history in step with a page that has a pad. */

import { history, location } from "../../common/host.ts";
import { track } from "../../common/tasks.ts";
import { _ } from "../../common/text.ts";
import type { Sample } from "../../engine/engine.ts";
import { askedRange, RANGE } from "../../engine/range.ts";
import { site } from "../../engine/site.ts";
import {
  type Arrival,
  hasWork,
  keepingEqual,
  preferAddressFor,
  readState,
  saveChanges,
  type Table,
  writeState,
} from "../../state/fields.ts";
import { type Faults, fieldsOf, namesInput, troubleWith, writeLink } from "../../state/fragment.ts";
import type { Store } from "../../state/store.ts";
import { displayIs } from "../../state/switches.ts";
import { type Reversal, undoHistory } from "../../state/undo.ts";
import { UrlHistory } from "../../state/url-history.ts";
import { isNewerThanAddress } from "../../state/work.ts";
import type { Config } from "./config.ts";
import { inputFields, readInput } from "./link.ts";
import type { InputPanel } from "./panel.ts";
import { connectRangeSwitch } from "./range-switch.ts";
import { describeInput, inputKey, ownInput, reopen, type SavedInput, takeInput } from "./saved.ts";

/** A page's own part of its address. */
export interface Linked<State extends object> {
  store: Store<State>;
  table: Table<State>;
  /** Whether it has saved work that is not in the table. */
  hasWork?: boolean;
  /**
   * Shows what the address says, in place of a plain update of the store.
   * `isLink` is false for an entry of the browser's history that the page has written itself.
   */
  show?: (state: State, arrival: Arrival & { isLink: boolean }) => void;
}

export class Address<State extends object> {
  #linked;
  #inputPanel;
  #usual;
  #urlHistory = new UrlHistory();
  #isRestoring = false;
  #isOpening = true;
  #introduce: (() => void) | undefined;

  constructor(
    linked: Linked<State>,
    inputPanel: InputPanel,
    usual: Config & { samples: Sample[] },
  ) {
    this.#linked = linked;
    this.#inputPanel = inputPanel;
    this.#usual = usual;
    linked.store.subscribe((state, before, gesture) => {
      // What a link shows does not take the place of the user's own work.
      if (!this.#isRestoring) saveChanges(linked.table, state, before);
      this.record(gesture);
    });
    inputPanel.onEdit = (gesture) => this.record(gesture);
    addEventListener("popstate", async () => {
      if (askedRange() !== RANGE) location.reload();
      else if (!location.hash && this.#introduce) track(this.#backToIntroduction());
      else if (await track(this.#restore(history.state))) inputPanel.save();
    });
    const { ranges } = site;
    if (ranges) connectRangeSwitch(ranges, (range) => track(this.#openIn(range)));
  }

  /**
   * Shows what the address says. If that names no input, the user's saved work is shown.
   * @param introduce fills the pad in place of the first sample, if there is no link and no work
   */
  async begin(introduce?: () => void) {
    this.#introduce = introduce;
    const inputPanel = this.#inputPanel;
    const fields = new URLSearchParams(location.hash.slice(1));
    const usesWork = !namesInput(fields);
    const isBehind = isNewerThanAddress(inputKey(this.#usual.isColour));
    const saved = takeInput(this.#usual);
    const input = usesWork || isBehind ? saved : history.state;
    const hasSaved = this.#linked.hasWork || hasWork(this.#linked.table);
    const hasDrawn = !inputPanel.isUntouched;
    const isNew = !!introduce && !location.hash && !input && !hasSaved && !hasDrawn;
    if (!(await this.#restore(input, { usesWork, keepsInk: hasDrawn || isNew }))) return;
    if (isNew && inputPanel.isUntouched) introduce();
    const isLinked = !!inputPanel.request.scene.isLinked;
    history.replaceState({ ...history.state, isLinked }, "");
    if (hasDrawn) {
      inputPanel.onChange();
      inputPanel.onEdit();
    } else if (input?.ink || (usesWork && hasSaved)) {
      this.#urlHistory.replace(this.#entry());
    } else if (fields.has("strokes")) {
      inputPanel.save();
    }
    const own = ownInput(this.#usual.isColour);
    if (isLinked && own) undoHistory.add(this.#backTo(own));
  }

  async #backToIntroduction() {
    if (await this.#restore(null, { keepsInk: true })) this.#introduce?.();
  }

  /** @param saved what was on the pad before a link opened this page */
  #backTo(saved: SavedInput): Reversal {
    const put = async () => {
      const input = await reopen(saved, this.#usual);
      if (!input) return;
      await this.#inputPanel.restore(input, { isLinked: !!saved.isLinked, isUndoable: false });
      this.#inputPanel.save();
      this.record();
    };
    return () => {
      const found = describeInput(this.#inputPanel.request, this.#usual);
      track(put());
      return this.#backTo(found);
    };
  }

  async #openIn(range: string) {
    await this.#inputPanel.started;
    const now = await this.#entry()();
    const next = await this.#entry(range === site.ranges?.usual ? "" : range)();
    this.#urlHistory.reset();
    history.replaceState(now.data, "", now.link);
    history[displayIs("embedded") ? "replaceState" : "pushState"](next.data, "", next.link);
    location.reload();
  }

  /** A link to the page as it is now. */
  link() {
    return this.#linker()();
  }

  record(gesture?: string) {
    if (this.#isRestoring) return;
    // Playing goes on beside whatever else the user does, and Back must not lead to what has just failed.
    if (gesture === "play" || gesture === "fallback") this.#urlHistory.amend(this.#entry());
    else this.#urlHistory.record(this.#entry(), gesture);
  }

  /** An upload cannot travel in a link, so the history holds its id and erasures beside that. */
  #entry(range = RANGE) {
    const link = this.#linker(range);
    const { request } = this.#inputPanel;
    const { picture, isLinked = false } = request.scene;
    return async () => ({
      link: await link(),
      data: { ...(picture?.isUpload && describeInput(request, this.#usual)), isLinked },
    });
  }

  /**
   * @param kept what takes the place of the link's own input
   * @param how `keepsInk` leaves the pad as it is
   * @returns whether the browser is still at this address
   */
  async #restore(
    kept: SavedInput | null,
    { usesWork = false, keepsInk = false }: { usesWork?: boolean; keepsInk?: boolean } = {},
  ): Promise<boolean> {
    const isCurrent = this.#urlHistory.reset();
    this.#isRestoring = true;
    const fields = fieldsOf(location.hash.slice(1));
    const { usual, others = [] } = site.ranges ?? {};
    fields.take("range", (name) => (name === usual || others.includes(name) ? name : null));
    const namesFit = usesWork && !!fields.peek("fit");
    const { store, table, show = (state) => store.update(state) } = this.#linked;
    const arrival = { usesWork, isOpening: this.#isOpening, isLink: !history.state };
    const state = await readState(table, fields, arrival);
    const { hadUpload, ...linked } = await readInput(fields, this.#usual);
    const own = kept?.ink && (await reopen(kept, this.#usual));
    if (!isCurrent()) return false;
    if (!this.#isOpening) preferAddressFor(table);
    show(keepingEqual(state, store.state), arrival);
    this.#isOpening = false;
    this.#isRestoring = false;
    const isLinked = own ? !!kept.isLinked : !usesWork && (history.state?.isLinked ?? true);
    const input = { ...(own || linked), ...(namesFit && { fit: linked.fit }) };
    if (!keepsInk) await this.#inputPanel.restore(input, { isLinked });
    const words = this.#problemWith(fields.faults, (hadUpload || !!kept?.upload) && !own);
    if (words && isCurrent()) this.#inputPanel.notice.aboutLink(words);
    return isCurrent();
  }

  #problemWith(faults: Faults, lacksUpload: boolean) {
    const { model, missing } = this.#usual;
    const asked = new URLSearchParams(location.search).get("model");
    if (asked !== null && asked === missing && !faults.isNewer) {
      const option = document.querySelector(`#model [value="${CSS.escape(asked)}"]`);
      const command = option?.getAttribute("data-command");
      return command
        ? _(
            "The link’s model is not downloaded: run %(command)s on the server. This is %(model)s.",
            { command, model },
          )
        : _("This server does not have the link’s model; this is %(model)s.", { model });
    }
    if (faults.isNewer || faults.damaged.length) return troubleWith(faults);
    return lacksUpload
      ? _("An uploaded picture cannot travel in a link, so a sample stands in.")
      : "";
  }

  /** Packing a drawing takes a moment, and is put off until the link is needed. */
  #linker(range = RANGE) {
    const { state } = this.#linked.store;
    const { scene, fit } = this.#inputPanel.request;
    return async () => {
      const url = new URL(location.href);
      url.searchParams.set("model", this.#usual.model);
      url.searchParams.delete("range");
      url.hash = writeLink({
        range,
        ...(await writeState(this.#linked.table, state)),
        ...(await inputFields(scene, fit !== this.#usual.fit && fit)),
      });
      return url.href;
    };
  }
}
