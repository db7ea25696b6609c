/** What the reader has chosen for all of a lesson's figures, which travels in the link. */

export class Choice {
  value: string | null = null;
  /** The lesson's template marks each button that makes a choice. */
  options = [...document.querySelectorAll("[data-chooses]")].map(
    (one) => one.getAttribute("value") ?? "",
  );
  #show;
  #record;

  /**
   * @param show the figures again
   * @param record the choice in the address
   */
  constructor(show: () => void, record: () => void) {
    this.#show = show;
    this.#record = record;
  }

  set(value: string) {
    this.restore(value);
    this.#record();
  }

  restore(value: string | null) {
    if (value === this.value) return;
    this.value = value;
    this.#show();
  }
}
