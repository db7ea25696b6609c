/** In the inspector: whether the selection fires on the user's data, and for which classes. */

import { make } from "../../../common/dom.ts";
import { reasonFor } from "../../../common/errors.ts";
import { LatestTask } from "../../../common/tasks.ts";
import { _, share } from "../../../common/text.ts";
import { faultsOf, faultyIn } from "../../../components/health.ts";
import type { ChannelHealth, FilterHealth } from "../../../engine/api.d.ts";
import type { Parts } from "../parts.ts";
import type { Selection } from "../store.ts";

const MOST_LISTED = 64;

export class HealthPanel {
  element = make("div", "health");

  #parts;
  #filters;
  #task = new LatestTask();
  #known: Map<string, ChannelHealth> = new Map();
  #shown = "";

  constructor(parts: Parts, filters: FilterHealth[]) {
    this.#parts = parts;
    this.#filters = filters;
    parts.store.catchUp(({ selection, edits, backward }) => {
      const about = edits.length || backward || selection?.level === "unit" ? null : selection;
      const key = about ? String([about.layer, about.level, parts.wiring.channelOf(about)]) : "";
      if (key === this.#shown) return;
      this.#shown = key;
      this.#task.cancel();
      if (about?.level !== "filter") return this.#showLayer(about);
      this.#task.run(
        (signal) => this.#showFilter(about, signal),
        (error) => this.element.replaceChildren(make("p", "notice", reasonFor(error))),
      );
    });
  }

  #showLayer(selection: Selection | null) {
    const { store, wiring } = this.#parts;
    const own = this.#filters.find(({ layers }) => layers.includes(selection?.layer ?? ""));
    if (!selection || !own || !faultyIn(own).length) return this.element.replaceChildren();
    const buttons = faultyIn(own)
      .slice(0, MOST_LISTED)
      .map((channel) => {
        const button = make("button", "button", String(channel));
        const unit = wiring.middleOf(wiring.layer(selection.layer), channel);
        button.ariaLabel = _("filter %(index)s", { index: channel });
        button.addEventListener("click", () => store.select({ ...unit, level: "filter" }));
        return button;
      });
    this.element.replaceChildren(
      make("p", "notice", faultsOf(own, this.#parts.graph)),
      make("p", "listed", ...buttons),
    );
  }

  async #showFilter(selection: Selection, signal: AbortSignal): Promise<void> {
    const { engine, wiring } = this.#parts;
    const [name, channel] = [selection.layer, wiring.channelOf(selection)];
    const own = this.#filters.find(({ layers }) => layers.includes(name));
    // A filter fires when its activation does, which may follow a norm.
    const gate =
      own?.layers.find((one) => ["relu", "activation"].includes(wiring.layer(one).kind)) ?? name;
    const health: ChannelHealth =
      this.#known.get(gate) ??
      (await engine.surveyed(`layers/${gate}/health`, {}, { signal, report() {} }));
    this.#known.set(gate, health);
    if (signal.aborted) return;
    const classes = health.favourites[channel].map((index) => wiring.classes[index]).join(", ");
    const isDead = own?.dead.includes(channel);
    const faults = [
      isDead &&
        _("It is dead: %(name)s is never positive here, on any of your pictures.", { name: gate }),
      own?.near_zero.includes(channel) && _("Its weights are near zero."),
    ].filter(Boolean);
    const facts = [
      _("On your data, %(share)s of its values are positive.", {
        share: share(health.active_share[channel]),
      }),
      classes && _("It answers most to: %(classes)s.", { classes }),
    ];
    this.element.replaceChildren(
      ...(faults.length ? [make("p", "notice", faults.join(" "))] : []),
      ...(isDead ? [] : [make("p", "", facts.join(" "))]),
    );
  }
}
