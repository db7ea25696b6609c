/** The two menus of Why: the class to explain, and the one that it is set against. */

import { effect } from "@preact/signals-core";
import { upTo } from "../../../common/arrays.ts";
import { find } from "../../../common/dom.ts";
import { _ } from "../../../common/text.ts";
import { bind } from "../../../components/bind.ts";
import { classSearch } from "../../../components/class-search.ts";
import { mount } from "../../../components/view.ts";
import type { Prediction } from "../../../engine/engine.ts";
import type { Field } from "../../../state/fields.ts";

/** The target and its rival, as their menus have them: a class's index, or "" to leave it open. */
export type Pair = string[];

/** As the rival: no class. */
const ALONE = "none";

export function pairField(classes: string[]): Field<Pair> {
  const indices = upTo(classes.length).map(String);
  return {
    read(fields) {
      const target = fields.choice("target", indices) ?? "";
      const rivals = [ALONE, ...indices.filter((index) => index !== target)];
      return [target, fields.choice("versus", rivals) ?? ""];
    },
    write: ([target, versus]) => ({ target, versus }),
    // Saved by name, since another model may have the same classes in another order.
    saved: {
      key: "why",
      isWork: (pair) => pair.some(Boolean),
      toJson: (pair) => pair.map((one) => (one === ALONE ? false : one && classes[Number(one)])),
      fromJson: (names: (string | false)[]) =>
        names.map((name) => (name === false ? ALONE : (indices[classes.indexOf(name)] ?? ""))),
    },
  };
}

/** For each menu, the likeliest class that the other has not taken. */
function likeliest([target, versus]: Pair, shares: number[]) {
  const ranked = upTo(shares.length).sort((a, b) => shares[b] - shares[a]);
  const but = (taken: string) => ranked.find((index) => String(index) !== taken) ?? -1;
  return [but(versus), but(target || String(but(versus)))];
}

/** The classes to ask about, or null for a blank pad. */
export function chosenIn(
  pair: Pair,
  { probabilities }: Prediction,
): { target: number; versus?: number } | null {
  if (!probabilities) return null;
  const [target, versus] = likeliest(pair, probabilities).map((index, i) =>
    pair[i] ? Number(pair[i]) : index,
  );
  return pair[1] === ALONE ? { target } : { target, versus };
}

export function connectMenus(
  classes: string[],
  pair: () => Pair,
  prediction: () => Prediction | undefined,
  choose: (pair: Pair) => void,
) {
  for (const [i, id] of ["target", "versus"].entries()) {
    const menu = find(`#${id}`, HTMLSelectElement);
    const set = (value: string) =>
      choose(
        pair()
          .map((one) => (one === value ? "" : one))
          .with(i, value),
      );
    bind(menu, () => pair()[i], set);
    const label = i
      ? _("Search for the class to set against it")
      : _("Search for the class to explain");
    mount(menu.parentElement as HTMLElement, () =>
      classSearch(`${id}-search`, label, classes, (index) => set(String(index))),
    );
    // The option that leaves the class open says which that is now.
    effect(() => {
      const { probabilities, index } = prediction() ?? {};
      const open = probabilities ? likeliest(pair(), probabilities)[i] : null;
      const first = open === null || open === index ? _("the answer") : _("the runner-up");
      const words = i ? _("its strongest rival") : first;
      menu.options[0].text = open === null ? words : `${words} (${classes[open]})`;
    });
  }
}
