/** Which sample digits a snapshot takes for which. A cell opens those that it misread. */

import { sum } from "../../common/arrays.js";
import { find, make, setText } from "../../common/dom.js";
import { ProgressTask, REST_MS } from "../../common/progress-task.js";
import { _ } from "../../common/text.js";

/** @import {InputPanel} from "../../input/panel.js" */
/** @import {Engine} from "../../engine/engine.js" */

/** @import {Accuracy, Misreading} from "../../engine/api.js" */

export class Confusion {
  #table = find("#confusion", HTMLElement);
  #list = find("#misread", HTMLElement);
  #about = find("#misread-about", HTMLElement);
  #progress = new ProgressTask(_("Reading the sample digits"));
  /** @type {Map<number, Accuracy>} */
  #results = new Map();
  #engine;
  #classes;
  #inputPanel;

  /**
   * @param {Engine} engine
   * @param {string[]} classes
   * @param {InputPanel} inputPanel
   */
  constructor(engine, classes, inputPanel) {
    this.#engine = engine;
    this.#classes = classes;
    this.#inputPanel = inputPanel;
    find("#progress", HTMLElement).append(this.#progress.element);
  }

  /**
   * @param {number} step
   * @param {boolean} isMoving whether another step is likely to follow at once
   */
  show(step, isMoving) {
    const known = this.#results.get(step);
    this.#progress.cancel();
    if (known) return this.#draw(known);
    this.#table.ariaBusy = "true";
    this.#open([], "");
    this.#progress.run(
      async (next) => {
        const result = await this.#engine.accuracy({}, { step }, next());
        this.#results.set(step, result);
        this.#draw(result);
      },
      { delay: isMoving ? REST_MS : 0 },
    );
  }

  /** @param {Accuracy} accuracy */
  #draw({ correct, total, confusion, misread }) {
    const rows = confusion.map((counts, row) => {
      const all = sum(counts);
      const cells = counts.map((count, column) => {
        const isRight = row === column;
        const cell = make("td", isRight ? "right" : "", count ? String(count) : "");
        cell.style.setProperty("--share", `${100 * Math.sqrt(count / all)}%`);
        if (count && !isRight) cell.replaceChildren(this.#button(row, column, misread));
        return cell;
      });
      return make(
        "tr",
        "",
        Object.assign(make("th", "", this.#classes[row]), { scope: "row" }),
        ...cells,
      );
    });
    find("tbody", HTMLElement, this.#table).replaceChildren(...rows);
    this.#table.ariaBusy = "false";
    const words = _(
      "%(correct)s of %(total)s are read rightly. Press a count of mistakes to see those digits.",
      { correct, total },
    );
    this.#open([], words);
  }

  /**
   * @param {number} row
   * @param {number} column
   * @param {Misreading[]} misread
   */
  #button(row, column, misread) {
    const [label, read] = [this.#classes[row], this.#classes[column]];
    const own = misread.filter((one) => one.label === label && one.read === read);
    const words = { count: own.length, label, read };
    const button = make("button", "", String(own.length));
    button.title = button.ariaLabel = _("%(label)s read as %(read)s: %(count)s", words);
    button.ariaPressed = "false";
    button.addEventListener("click", () => {
      for (const other of this.#table.querySelectorAll("button"))
        other.ariaPressed = String(other === button);
      this.#open(
        own,
        _("The digit %(label)s, misread as %(read)s. Press one to put it on the pad.", words),
      );
      this.#list.scrollIntoView({ block: "nearest" });
    });
    return button;
  }

  /**
   * @param {Misreading[]} digits
   * @param {string} words
   */
  #open(digits, words) {
    setText(this.#about, words);
    const buttons = digits.map(({ sample: id, label }) => {
      const face = Object.assign(make("img", ""), {
        loading: "lazy",
        alt: _("Sample %(label)s", { label }),
      });
      this.#engine.sampleUrl(id).then((url) => (face.src = url));
      const button = make("button", "", face);
      button.addEventListener("click", () => this.#inputPanel.openSample({ id, label }));
      return button;
    });
    this.#list.replaceChildren(...buttons);
  }
}
