/** A problem that is open in a tab: its solution, one cell's working, and what is being typed. */

import { batch, computed, signal } from "@preact/signals-core";
import { isEqual } from "../../common/equal.ts";
import { reasonFor } from "../../common/errors.ts";
import { LatestTask, nextFrame } from "../../common/tasks.ts";
import { Controls } from "../../components/controls.ts";
import { notice } from "../../components/notice.ts";
import type { Cell } from "../../state/playground-link.ts";
import { type Gesture, watch } from "../../state/store.ts";
import type { Answers, Context, Explanation, Input, Page, Solution, Tab } from "./types.ts";

/** `solved` is the last solution that there was, and `doc` the last document that was tried. */
type Outcome = { doc?: unknown; solved?: Solution; failure?: string };

export class OpenTab implements Context {
  tab;
  controls;
  outcome = signal<Outcome>({});
  #solver = new LatestTask();
  #pointed = signal<Cell | null>(null);
  #told = signal("");
  #dismissed = signal("");
  #inputs = signal<Input[]>([]);
  #kept = new Map<string, unknown>();
  #page;
  #change;
  // The scene reads these, and so is not drawn again when another part of the page changes.
  #doc = computed(() => this.page.doc);
  #answers = computed(() => this.page.answers);
  #isHidden = computed(() => this.page.isHidden && !!this.tab.canHide);
  /** As text, so that the same cell is no change. */
  #explained = computed(() => this.#nearest(this.#pointed.value ?? this.page.cell).join());
  #explanation = computed(() => this.#explain());

  constructor(
    tab: Tab<any, any>,
    page: () => Page,
    change: (change: Partial<Page>, gesture?: Gesture) => void,
  ) {
    this.tab = tab;
    this.#page = page;
    this.#change = change;
    this.controls = new Controls(this);
    this.addInput(this.controls);
    watch(
      () => this.#mistake,
      () => this.tell(""),
    );
  }

  get page() {
    return this.#page();
  }

  doc = () => this.#doc.value;

  update = (given: Record<string, unknown>, gesture?: Gesture) => {
    const { complete, check, kept } = this.tab;
    const before = this.doc();
    const change = complete?.(given, before) ?? given;
    const changed = Object.keys(change).filter((key) => !isEqual(change[key], before[key]));
    const doc = { ...before, ...change };
    check(doc);
    if (!changed.length) return;
    const own = changed.every((key) => kept?.includes(key)) ? {} : { example: null, origin: null };
    batch(() => {
      this.#change({ doc, isLinked: false, ...own }, gesture);
      this.tell("");
      this.refresh();
    });
  };

  get isHidden() {
    return this.#isHidden.value;
  }

  get answers() {
    return this.#answers.value;
  }

  set answers(answers: Answers) {
    this.#change({ answers }, "answer");
  }

  /** None if the document cannot be solved. */
  get solution() {
    const { solved, failure } = this.outcome.value;
    return failure ? undefined : solved;
  }

  get isBusy() {
    return this.#solver.isBusy;
  }

  /** Most tabs are solved before this returns, so a change and its results are drawn together. */
  refresh() {
    const doc = this.doc();
    this.#solver.run(
      async () => {
        const solved = this.tab.solve(doc);
        this.outcome.value = { doc, solved: solved instanceof Promise ? await solved : solved };
      },
      (error) => {
        this.outcome.value = { ...this.outcome.value, doc, failure: reasonFor(error) };
      },
    );
  }

  async finished() {
    await nextFrame();
    await Promise.all(this.#inputs.value.map((input) => input.finished?.()));
    await this.#solver.finished();
    return this.#problem;
  }

  /** The chosen cell, or the nearest that the results have. */
  get cell() {
    return this.#nearest(this.page.cell);
  }

  get isPointed() {
    return !!this.#pointed.value;
  }

  get explained() {
    return this.solution ? (this.#explained.value.split(",").map(Number) as Cell) : null;
  }

  get explanation() {
    return this.#explanation.value;
  }

  marksOf(grid: string) {
    return this.explanation?.marks[grid] ?? [];
  }

  pick(cell: Cell) {
    batch(() => {
      this.#pointed.value = null;
      this.#change({ cell: this.#nearest(cell) }, "pick");
    });
  }

  point(cell: Cell | null) {
    if (!isEqual(cell, this.#pointed.value)) this.#pointed.value = cell;
  }

  get notice() {
    return this.#told.value || (this.#problem === this.#dismissed.value ? "" : this.#problem);
  }

  tell(words: string) {
    this.#told.value = words;
    this.#dismissed.value = "";
  }

  dismiss() {
    this.#told.value = "";
    this.#dismissed.value = this.#problem;
  }

  keep<T>(name: string, create: () => T) {
    if (!this.#kept.has(name)) this.#kept.set(name, create());
    return this.#kept.get(name) as T;
  }

  addInput(input: Input) {
    this.#inputs.value = [...this.#inputs.peek(), input];
  }

  /** For when the document has been replaced. */
  forgetInputs() {
    for (const input of this.#inputs.value) input.forget();
    this.tell("");
  }

  get #mistake() {
    return this.#inputs.value.find(({ mistake }) => mistake)?.mistake;
  }

  /** Why the results do not follow from what is on show, if they do not. */
  get #problem() {
    return this.#mistake ?? this.outcome.value.failure ?? "";
  }

  #explain(): Explanation | undefined {
    try {
      return this.explained ? this.solution?.explain?.(this.explained, this) : undefined;
    } catch (error) {
      return { title: "", content: notice(reasonFor(error)), marks: {} };
    }
  }

  #nearest([plane, row, column]: Cell): Cell {
    const planes = this.solution?.planes ?? [];
    if (!planes.length) return [plane, row, column];
    const index = Math.min(plane, planes.length - 1);
    return [index, Math.min(row, planes[index][0] - 1), Math.min(column, planes[index][1] - 1)];
  }
}
