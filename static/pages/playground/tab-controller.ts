/** The open tab: keeps its results and the working of one cell in step with its document. */

import { find, make, setText } from "../../common/dom.ts";
import { reasonFor } from "../../common/errors.ts";
import { darkTheme } from "../../common/palette.ts";
import { LatestTask, nextFrame } from "../../common/tasks.ts";
import { clearMarks } from "../../components/marks.ts";
import type { Cell, Page } from "../../state/playground-link.ts";
import type { Context, Explanation, Solution, Tab, View } from "./types.ts";

/** A new tab waits this long for its results, so that it does not flash up without them. */
const MOUNT_MS = 200;
/** A screen reader hears of a cell once it has stood this long. */
const SETTLE_MS = 350;

export const isEqual = (a: unknown, b: unknown): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

export class TabController {
  element = find("#tab-panel", HTMLElement);
  /** That of the present document, if it has one. */
  solution: Solution | null = null;
  onChange: (gesture?: string) => void = () => {};
  page;

  #scene = find("#scene", HTMLElement);
  #notice = find("#notice", HTMLElement);
  #working = find("#working", HTMLElement);
  #solver = new LatestTask();
  #explainer = new LatestTask();
  #timers = { mount: 0, announce: 0 };
  #pointed: Cell | null = null;
  #told = "";
  #failure = "";
  /** A tab that is left keeps its unread text and its answers. */
  #views: WeakMap<Page, View<any>> = new WeakMap();
  #tab;
  #view;

  constructor(tab: Tab<any>, page: Page) {
    this.#tab = tab;
    this.page = page;
    this.#view = this.open(tab, page);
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
  async finished() {
    const isReading = () =>
      [...this.element.querySelectorAll("input")].some((field) => field.validationMessage === " ");
    do await nextFrame();
    while (isReading());
    await this.#solver.finished();
  }

  /** The chosen cell, or the nearest that the results have. */
  get cell() {
    return this.#nearest(this.page.cell);
  }

  open(tab: Tab<any>, page: Page) {
    this.#tab = tab;
    this.page = page;
    this.solution = this.#pointed = null;
    this.#told = this.#failure = "";
    const view = this.#views.get(page) ?? tab.open(this.#contextFor(tab, page));
    this.#views.set(page, view);
    this.#view = view;
    clearTimeout(this.#timers.mount);
    this.#timers.mount = setTimeout(() => this.#mount(), MOUNT_MS);
    this.#refresh();
    return view;
  }

  pick(cell: Cell) {
    this.#pointed = null;
    this.page.cell = this.#nearest(cell);
    this.#explain();
    this.onChange("pick");
  }

  hide(isHidden: boolean) {
    this.page.isHidden = isHidden;
    this.#showSolution();
    this.onChange();
  }

  tell(text: string) {
    this.#told = text;
    const words = text || this.problem;
    setText(this.#notice.children[0], words);
    this.#notice.hidden = !words;
  }

  receive(transfer: DataTransfer) {
    this.#view.receive?.(transfer);
  }

  get #isHidden() {
    return this.page.isHidden && !!this.#tab.canHide;
  }

  #contextFor(tab: Tab<any>, page: Page): Context<any> {
    /** A tab that has been left may still have work under way. */
    const whileOpen =
      <A extends any[]>(act: (...given: A) => void): ((...given: A) => void) =>
      (...given) =>
        page === this.page && act(...given);
    const afterUpdate = whileOpen((hasChanged: boolean, gesture: string) => {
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
        tab.check(doc);
        if (changed.length) Object.assign(page, { doc, isLinked: false });
        if (changed.some((key) => !tab.kept?.includes(key))) page.example = page.origin = null;
        afterUpdate(changed.length > 0, gesture);
      },
      answers: page.answers,
      answered: whileOpen(() => this.onChange("answer")),
      problem: () => this.finished().then(() => this.problem),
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
    const show = (solution: Solution | null, failure = "") => {
      // While a drawing or a slider moves, a result that is one step behind is better than none.
      if (view !== this.#view || (doc !== this.page.doc && !this.#tab.kept)) return;
      [this.solution, this.#failure] = [solution, failure];
      this.#showSolution();
      if (this.#timers.mount) this.#mount();
      this.tell(this.#told);
      if (doc === this.page.doc) this.element.ariaBusy = "false";
    };
    this.#solver.run(
      () => view.solve(doc).then(show),
      (error) => show(null, reasonFor(error)),
    );
  }

  #mount() {
    clearTimeout(this.#timers.mount);
    this.#timers.mount = 0;
    const { settings, scene, foot = [], isWide } = this.#view;
    find("#settings", HTMLElement).replaceChildren(...settings);
    this.#scene.replaceChildren(...scene);
    find("#foot", HTMLElement).replaceChildren(...foot);
    find("#hiding", HTMLElement).hidden = !this.#tab.canHide;
    this.element.classList.toggle("wide", !!isWide);
    this.element.dataset.tab = this.page.tab;
    if (!this.solution) this.#showExplanation(null);
  }

  #showSolution() {
    this.element.classList.toggle("stale", !this.solution);
    this.solution?.show(this.#isHidden);
    this.#explain();
  }

  #point(cell: Cell | null) {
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
    const show = (explanation: Explanation) => {
      if (solution === this.solution && isHidden === this.#isHidden)
        this.#showExplanation(explanation);
    };
    this.#explainer.run(
      () => explain(cell, isHidden).then(show),
      (error) => {
        const content = [make("p", "notice", reasonFor(error))];
        show({ title: "", value: "", content, mark() {} });
      },
    );
  }

  #showExplanation(explanation: Explanation | null) {
    const { title = "", value = "", content = [] } = explanation ?? {};
    if (title) setText(find("#cell-name", HTMLElement), title);
    setText(find("#cell-value", HTMLElement), value);
    this.#working.dataset.heading = title;
    this.#working.replaceChildren(...content);
    this.#working.ariaBusy = String(!!explanation && this.#explainer.isBehind);
    clearMarks(this.#scene);
    explanation?.mark();
    clearTimeout(this.#timers.announce);
    const announce = () =>
      setText(find("#announcement", HTMLElement), value ? `${title}: ${value}` : title);
    if (!this.#pointed) this.#timers.announce = setTimeout(announce, SETTLE_MS);
  }

  #nearest([plane, row, column]: Cell): Cell {
    const planes = this.solution?.planes ?? [];
    if (!planes.length) return [plane, row, column];
    const index = Math.min(plane, planes.length - 1);
    return [index, Math.min(row, planes[index][0] - 1), Math.min(column, planes[index][1] - 1)];
  }
}
