/** The readout's bars, for classes that only the page knows. */

import { find, make } from "../../common/dom.ts";

/** Make the `Readout` after this. */
export function nameBars(classes: string[]) {
  const rows = classes.map((name) =>
    make(
      "li",
      "",
      Object.assign(make("span", "name", name), { translate: false, title: name }),
      make("span", "track", make("i", "")),
      make("span", "share"),
    ),
  );
  find("#bars", HTMLElement).replaceChildren(...rows);
  find(".readout", HTMLElement).classList.toggle(
    "named",
    classes.some(({ length }) => length > 2),
  );
}
