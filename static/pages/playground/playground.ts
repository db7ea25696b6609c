/** The page's state, and what can be done to it. Each change to a problem can be undone. */

import { batch, signal } from "@preact/signals-core";
import { isEqual } from "../../common/equal.ts";
import { type Gesture, Store } from "../../state/store.ts";
import { backTo, type Reversal, undoHistory } from "../../state/undo.ts";
import { OpenTab } from "./open-tab.ts";
import { pageOf, savedPage, savePage, withAnswers } from "./pages.ts";
import { TABS } from "./tabs/tabs.ts";
import type { Example, Page, State } from "./types.ts";

export class Playground {
  store;
  /** By name. A tab that is left keeps its unread text, and may still have work under way. */
  #tabs = signal<Record<string, OpenTab>>({});
  /** The last change to a problem, while its gesture may go on. */
  #action: { gesture?: Gesture; from: Page; reversal: Reversal } | null = null;

  constructor(page: Page, presenting: boolean) {
    this.store = new Store<State>({ tab: page.tab, pages: {}, presenting });
    this.open(page);
  }

  get current() {
    return this.#tabs.value[this.store.get("tab")];
  }

  get page() {
    return this.current.page;
  }

  /** Starts afresh, with nothing typed. */
  open(page: Page, gesture?: Gesture) {
    const name = page.tab;
    const opened: OpenTab = new OpenTab(
      TABS[name],
      () => this.store.state.pages[name],
      (change, gesture) => {
        if (opened === this.#tabs.value[name]) this.#change(name, change, gesture);
      },
    );
    batch(() => {
      this.#remember(page);
      this.#tabs.value = { ...this.#tabs.value, [name]: opened };
      this.#show(page, gesture);
      opened.refresh();
    });
  }

  chooseTab(tab: string) {
    const { isHidden } = this.page;
    const left = this.store.state.pages[tab];
    savePage(this.page);
    this.#action = null;
    if (left) this.#show({ ...left, isHidden });
    else this.open({ ...(savedPage(tab) ?? withAnswers(pageOf(tab))), isHidden });
  }

  chooseExample(example: Example<object>) {
    const { tab, doc, isHidden, isLinked } = this.page;
    const kept = Object.fromEntries(TABS[tab].kept?.map((key) => [key, doc[key]]) ?? []);
    const page = { ...pageOf(tab, example), doc: { ...example.doc, ...kept }, isHidden, isLinked };
    this.open(withAnswers(page));
  }

  hide(isHidden: boolean) {
    this.#show({ ...this.page, isHidden });
  }

  #show(page: Page, gesture?: Gesture) {
    const pages = { ...this.store.state.pages, [page.tab]: page };
    this.store.update({ tab: page.tab, pages }, gesture);
  }

  #change(tab: string, change: Partial<Page>, gesture?: Gesture) {
    const { pages } = this.store.state;
    const page = this.#remember({ ...pages[tab], ...change }, gesture);
    this.store.update({ pages: { ...pages, [tab]: page } }, gesture);
  }

  /**
   * A gesture that goes on, such as the typing of one number, is one action. If it comes back to
   * where it began, it is none, and the problem is again the example that it was.
   * @returns the page to show
   */
  #remember(page: Page, gesture?: Gesture): Page {
    const now = () => this.store.state.pages[page.tab];
    if (!now() || isEqual(now().doc, page.doc)) return page;
    if (!gesture || gesture !== this.#action?.gesture) {
      this.#action = {
        gesture,
        from: now(),
        reversal: backTo(now(), now, (to) => this.#restore(to)),
      };
      undoHistory.add(this.#action.reversal);
    }
    const { from, reversal } = this.#action;
    if (!isEqual(from.doc, page.doc)) return page;
    undoHistory.drop(reversal);
    this.#action = null;
    return { ...page, example: from.example, origin: from.origin };
  }

  /** It goes to the page's tab, so that what is undone is seen. */
  #restore(page: Page) {
    this.#action = null;
    batch(() => {
      this.#show(withAnswers({ ...page, isHidden: this.page.isHidden }));
      this.current.forgetInputs();
      this.current.refresh();
    });
  }
}
