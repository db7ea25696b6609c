/** The open sheet: keeps its results and the working of one cell in step with its document. */

import { darkTheme } from "../common/colours.js";
import { find, make, setText } from "../common/dom.js";
import { Follower } from "../common/follower.js";
import { reasonFor, retryDelay, Unreachable } from "../common/http.js";
import { clearMarks } from "./parts/marks.js";

/** @import {Page} from "./link.js" */
/** @import {Cell, Context, Explanation, Sheet, Solution, View} from "./types.js" */

/** A new sheet waits this long for its results, so that it does not flash up without them. */
const MOUNT_MS = 200;
/** A screen reader hears of a cell once it has stood this long. */
const SETTLE_MS = 350;

/** @type {(a: unknown, b: unknown) => boolean} */
export const isEqual = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

export class Desk {
  element = find("#desk", HTMLElement);
  /** @type {Solution | null} that of the present document, if it has one */
  solution = null;
  /** @type {(gesture?: string) => void} */
  onChange = () => {};
  page;

  #scene = find("#scene", HTMLElement);
  #notice = find("#notice", HTMLElement);
  #working = find("#working", HTMLElement);
  #solver = new Follower();
  #explainer = new Follower();
  #timers = { mount: 0, retry: 0, announce: 0 };
  /** @type {Cell | null} */
  #pointed = null;
  #told = "";
  #failure = "";
  /** @type {WeakMap<Page, View<any>>} a tab that is left keeps its unread text and its answers */
  #views = new WeakMap();
  #sheet;
  #view;

  /**
   * @param {Sheet<any>} sheet
   * @param {Page} page
   */
  constructor(sheet, page) {
    this.#sheet = sheet;
    this.page = page;
    this.#view = this.open(sheet, page);
    darkTheme.addEventListener("change", () => this.#refresh());
    find("button", HTMLElement, this.#notice).addEventListener("click", () => {
      this.#told = "";
      this.#notice.hidden = true;
    });
  }

  get isBusy() {
    return this.#solver.isBusy || this.#explainer.isBusy;
  }

  /** Why the results do not follow from what is on show, if they do not. */
  get problem() {
    const field = this.element.querySelector("input:invalid");
    return (field instanceof HTMLInputElement && field.validationMessage.trim()) || this.#failure;
  }

  /** Resolves once all that has been typed is read and solved, or is known to fail. */
  async settled() {
    const isReading = () =>
      [...this.element.querySelectorAll("input")].some((field) => field.validationMessage === " ");
    do await new Promise(requestAnimationFrame);
    while (isReading() || this.#solver.isBusy);
  }

  /** The chosen cell, or the nearest that the results have. */
  get cell() {
    return this.#nearest(this.page.cell);
  }

  /**
   * @param {Sheet<any>} sheet
   * @param {Page} page
   */
  open(sheet, page) {
    this.#sheet = sheet;
    this.page = page;
    this.solution = this.#pointed = null;
    this.#told = this.#failure = "";
    const view = this.#views.get(page) ?? sheet.open(this.#contextFor(sheet, page));
    this.#views.set(page, view);
    this.#view = view;
    clearTimeout(this.#timers.mount);
    this.#timers.mount = setTimeout(() => this.#mount(), MOUNT_MS);
    this.#refresh();
    return view;
  }

  /** @param {Cell} cell */
  pick(cell) {
    this.#pointed = null;
    this.page.cell = this.#nearest(cell);
    this.#explain();
    this.onChange("pick");
  }

  /** @param {boolean} isHidden */
  hide(isHidden) {
    this.page.isHidden = isHidden;
    this.#showSolution();
    this.onChange();
  }

  /** @param {string} text */
  tell(text) {
    this.#told = text;
    const words = text || this.problem;
    setText(this.#notice.children[0], words);
    this.#notice.hidden = !words;
  }

  /** @param {DataTransfer} transfer */
  receive(transfer) {
    this.#view.receive?.(transfer);
  }

  get #isHidden() {
    return this.page.isHidden && !!this.#sheet.canHide;
  }

  /**
   * @param {Sheet<any>} sheet
   * @param {Page} page
   * @returns {Context<any>}
   */
  #contextFor(sheet, page) {
    /**
     * A tab that has been left may still have work under way.
     * @type {<A extends any[]>(act: (...given: A) => void) => (...given: A) => void}
     */
    const whileOpen =
      (act) =>
      (...given) =>
        page === this.page && act(...given);
    const follow = whileOpen((/** @type {boolean} */ hasChanged, /** @type {string} */ gesture) => {
      if (hasChanged) {
        this.#refresh();
        this.onChange(gesture);
      } else this.#view.show(page.doc);
      this.tell(hasChanged ? "" : this.#told);
    });
    return {
      doc: () => page.doc,
      update(change, gesture = "") {
        const changed = Object.keys(change).filter((key) => !isEqual(change[key], page.doc[key]));
        const doc = { ...page.doc, ...change };
        sheet.check(doc);
        if (changed.length) page.doc = doc;
        if (changed.some((key) => !sheet.kept?.includes(key))) page.example = page.origin = null;
        follow(changed.length > 0, gesture);
      },
      answers: page.answers,
      answered: whileOpen(() => this.onChange("answer")),
      problem: () => this.settled().then(() => this.problem),
      refresh: whileOpen(() => this.#refresh()),
      pick: whileOpen((cell) => this.pick(cell)),
      point: whileOpen((cell) => this.#point(cell)),
      tell: whileOpen((text) => this.tell(text)),
    };
  }

  #refresh() {
    const [view, { doc }] = [this.#view, this.page];
    view.show(doc);
    this.element.ariaBusy = "true";
    clearTimeout(this.#timers.retry);
    this.#solver.want(async () => {
      const outcome = await view.solve(doc).catch((error) => this.#failed(error));
      // While a drawing or a slider moves, a result that is one step behind is better than none.
      if (view !== this.#view || (doc !== this.page.doc && !this.#sheet.kept)) return;
      [this.solution, this.#failure] =
        typeof outcome === "string" ? [null, outcome] : [outcome, ""];
      this.#showSolution();
      if (this.#timers.mount) this.#mount();
      this.tell(this.#told);
      if (doc === this.page.doc) this.element.ariaBusy = "false";
    }, true);
  }

  /** @param {unknown} error */
  #failed(error) {
    clearTimeout(this.#timers.retry);
    if (error instanceof Unreachable)
      this.#timers.retry = setTimeout(() => this.#refresh(), retryDelay());
    return reasonFor(error);
  }

  #mount() {
    clearTimeout(this.#timers.mount);
    this.#timers.mount = 0;
    const { settings, scene, foot = [], isWide } = this.#view;
    find("#settings", HTMLElement).replaceChildren(...settings);
    this.#scene.replaceChildren(...scene);
    find("#foot", HTMLElement).replaceChildren(...foot);
    find("#hiding", HTMLElement).hidden = !this.#sheet.canHide;
    this.element.classList.toggle("wide", !!isWide);
    this.element.dataset.tab = this.page.tab;
    if (!this.solution) this.#showExplanation(null);
  }

  #showSolution() {
    this.element.classList.toggle("stale", !this.solution);
    this.solution?.show(this.#isHidden);
    this.#explain();
  }

  /** @param {Cell | null} cell */
  #point(cell) {
    if (isEqual(cell, this.#pointed)) return;
    this.#pointed = cell;
    this.#explain();
  }

  #explain() {
    const { solution } = this;
    const explain = solution?.explain;
    if (!explain) return this.#showExplanation(null);
    const [cell, isHidden] = [this.#nearest(this.#pointed ?? this.page.cell), this.#isHidden];
    this.#working.ariaBusy = "true";
    this.#explainer.want(async () => {
      const explanation = await explain(cell, isHidden).catch((error) => {
        const content = [make("p", "notice", this.#failed(error))];
        return { title: "", value: "", content, mark() {} };
      });
      if (solution === this.solution && isHidden === this.#isHidden)
        this.#showExplanation(explanation);
    }, true);
  }

  /** @param {Explanation | null} explanation */
  #showExplanation(explanation) {
    const { title = "", value = "", content = [] } = explanation ?? {};
    if (title) setText(find("#cell-name", HTMLElement), title);
    setText(find("#cell-value", HTMLElement), value);
    this.#working.replaceChildren(...content);
    this.#working.ariaBusy = String(!!explanation && this.#explainer.isBehind);
    clearMarks(this.#scene);
    explanation?.mark();
    clearTimeout(this.#timers.announce);
    const announce = () =>
      setText(find("#announcement", HTMLElement), value ? `${title}: ${value}` : title);
    if (!this.#pointed) this.#timers.announce = setTimeout(announce, SETTLE_MS);
  }

  /**
   * @param {Cell} cell
   * @returns {Cell}
   */
  #nearest([plane, row, column]) {
    const planes = this.solution?.planes ?? [];
    if (!planes.length) return [plane, row, column];
    const index = Math.min(plane, planes.length - 1);
    return [index, Math.min(row, planes[index][0] - 1), Math.min(column, planes[index][1] - 1)];
  }
}
