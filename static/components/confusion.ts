/** A confusion matrix. A count of mistakes opens the examples that were misread. */

import { ranking, sum, upTo } from "../common/arrays.ts";
import { make, setText } from "../common/dom.ts";
import { _ } from "../common/text.ts";
import type { Accuracy, Misreading } from "../engine/api.d.ts";
import type { Engine } from "../engine/engine.ts";

const MOST_CLASSES = 12;

/** The counts alone. Of many classes, it keeps those that are most often confused. */
export class ConfusionTable {
  #caption = make("caption", "note");
  #head = make("thead", "");
  #body = make("tbody", "");
  element = Object.assign(make("table", "confusion", this.#caption, this.#head, this.#body), {
    id: "confusion",
  });

  /** The row and column of the cell that is open. It stays so as training changes the counts. */
  #opened = "";
  #press;

  /** @param press for a count of mistakes */
  constructor(press: (row: number, column: number) => void) {
    this.#press = press;
  }

  show({ confusion, pairs }: Pick<Accuracy, "confusion" | "pairs">, classes: string[]) {
    const filled = pairs ?? pairsIn(confusion);
    const heading = (index: number, scope: string): HTMLElement =>
      Object.assign(make("th", "", classes[index]), {
        scope,
        title: classes[index],
        translate: false,
      });
    const focused = this.#body.querySelector(":focus")?.getAttribute("data-cell");
    const shown = classes.length > MOST_CLASSES ? mostConfused(filled) : upTo(classes.length);
    const rows = shown.map((row) => {
      const counts = new Map(filled.flatMap(([own, to, n]) => (own === row ? [[to, n]] : [])));
      const total = sum([...counts.values()]);
      const cells = shown.map((column) => {
        const count = counts.get(column) ?? 0;
        const cell = make("td", row === column ? "right" : "", count ? String(count) : "");
        cell.style.setProperty("--share", `${100 * Math.sqrt(count / total || 0)}%`);
        const words = { label: classes[row], read: classes[column], count };
        if (count && row !== column) cell.replaceChildren(this.#button(row, column, words));
        return cell;
      });
      return make("tr", "", heading(row, "row"), ...cells);
    });
    const some =
      shown.length < classes.length
        ? [_("These are the classes that are most often confused.")]
        : [];
    setText(this.#caption, [_("Rows: the true class. Columns: what was read."), ...some].join(" "));
    this.#head.replaceChildren(
      make("tr", "", make("td", ""), ...shown.map((index) => heading(index, "col"))),
    );
    this.#body.replaceChildren(...rows);
    const letters = Math.max(...shown.map((index) => classes[index].length));
    this.element.classList.toggle("worded", letters * shown.length > 40);
    this.element.ariaBusy = "false";
    this.mark(this.#opened);
    for (const button of this.#body.querySelectorAll("button"))
      if (button.dataset.cell === focused) button.focus({ preventScroll: true });
  }

  /** @param cell its row and column, with a comma between them */
  mark(cell: string) {
    this.#opened = cell;
    for (const button of this.#body.querySelectorAll("button"))
      button.ariaPressed = String(button.dataset.cell === cell);
  }

  #button(
    row: number,
    column: number,
    words: { label: string; read: string; count: number },
  ): HTMLElement {
    const button = make("button", "", String(words.count));
    button.title = button.ariaLabel = _("%(label)s read as %(read)s: %(count)s", words);
    button.dataset.cell = `${row},${column}`;
    button.addEventListener("click", () => {
      this.mark(`${row},${column}`);
      this.#press(row, column);
    });
    return button;
  }
}

/** The row, column and count of each filled cell. */
const pairsIn = (confusion: number[][]): number[][] =>
  confusion.flatMap((counts, row) => counts.flatMap((n, column) => (n ? [[row, column, n]] : [])));

function mostConfused(pairs: number[][]) {
  const mistakes = pairs.map(([row, column, count]) => (row === column ? 0 : count));
  const worst = ranking(mistakes).flatMap((place) => pairs[place].slice(0, 2));
  return [...new Set(worst)].slice(0, MOST_CLASSES).sort((a, b) => a - b);
}

/** The counts, and below them the mistakes of one cell. */
export class Confusion {
  #about = Object.assign(make("p", ""), { id: "misread-about" });
  #list = Object.assign(make("div", "misread"), { id: "misread" });
  #table = new ConfusionTable((...cell) => {
    this.#opened = cell;
    this.#showMistakes();
    this.#list.scrollIntoView({ block: "nearest" });
  });
  parts = [this.#table.element, this.#about, this.#list];

  #opened: number[] = [];
  #showMistakes = () => {};
  #faceOf;
  #choose;

  /**
   * @param faceOf its picture
   * @param choose puts it on the pad
   */
  constructor(faceOf: (mistake: Misreading) => HTMLElement, choose: (mistake: Misreading) => void) {
    this.#faceOf = faceOf;
    this.#choose = choose;
  }

  /** The counts on show are out of date. */
  wait() {
    this.#table.element.ariaBusy = "true";
    this.#table.mark("");
    this.#opened = [];
    this.#open([], "");
  }

  show({ correct, total, misread, ...counts }: Accuracy, classes: string[]) {
    this.#table.show(counts, classes);
    this.#showMistakes = () => {
      const [label, read] = this.#opened.map((index) => classes[index]);
      const own = misread.filter((one) => one.label === label && one.read === read);
      const words = own.length
        ? _("%(label)s, misread as %(read)s. Press one to put it on the pad.", { label, read })
        : _("%(correct)s of %(total)s are read rightly. Press a count of mistakes to see them.", {
            correct,
            total,
          });
      this.#open(own, words);
    };
    this.#showMistakes();
  }

  #open(mistakes: Misreading[], words: string) {
    setText(this.#about, words);
    const buttons = mistakes.map((mistake) => {
      const button = make("button", "", this.#faceOf(mistake));
      button.ariaLabel = _("Sample %(label)s", { label: mistake.label });
      button.addEventListener("click", () => this.#choose(mistake));
      return button;
    });
    this.#list.replaceChildren(...buttons);
  }
}

export function sampleFace(engine: Engine, { sample }: { sample: string }): HTMLElement {
  const face = Object.assign(make("img", ""), { loading: "lazy", alt: "" });
  engine.sampleUrl(sample).then((url) => (face.src = url));
  return face;
}
