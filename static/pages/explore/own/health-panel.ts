/** In the inspector: whether the selection fires on the user's data, and for which classes. */

import { html } from "lit";
import { _, share } from "../../../common/text.ts";
import { faultsOf, faultyIn, isOrdinary } from "../../../components/health.ts";
import { note, notice } from "../../../components/notice.ts";
import type { ChannelHealth, FilterHealth } from "../../../engine/api.d.ts";
import { type Answer, fetched } from "../../../state/fetched.ts";
import type { Parts } from "../parts.ts";
import type { Selection } from "../store.ts";

const MOST_LISTED = 64;

/** @returns its view */
export function healthPanel(parts: Parts, filters: FilterHealth[]) {
  const { engine, wiring, store } = parts;
  // The data was read by the network as it was trained, going forwards.
  const selected = () =>
    store.get("edits").length || store.get("backward") ? null : store.get("selection");
  const healthOf = ({ layer }: Selection) => filters.find(({ layers }) => layers.includes(layer));
  // A filter fires when its activation does, which may follow a norm.
  const isActivation = (name: string) => ["relu", "activation"].includes(wiring.layer(name).kind);
  const gateOf = (about: Selection) => healthOf(about)?.layers.find(isActivation) ?? about.layer;
  const answer = fetched(
    () => {
      const about = selected();
      return about?.level === "filter" ? gateOf(about) : null;
    },
    (gate, progress): Promise<ChannelHealth> =>
      engine.surveyed(`layers/${gate}/health`, {}, progress),
    { isCostly: true },
  );
  return () => {
    const about = selected();
    if (!about || about.level === "unit") return null;
    return about.level === "layer"
      ? ofLayer(parts, about, healthOf(about))
      : ofFilter(parts, about, gateOf(about), answer.value, healthOf(about));
  };
}

function ofLayer({ store, wiring, graph }: Parts, { layer }: Selection, own?: FilterHealth) {
  if (!own || !faultyIn(own).length) return null;
  const button = (index: number) => {
    const unit = wiring.middleOf(wiring.layer(layer), index);
    return html`<button class="button" aria-label=${_("filter %(index)s", { index })}
      @click=${() => store.select({ ...unit, level: "filter" })}>${index}</button>`;
  };
  const buttons = faultyIn(own).slice(0, MOST_LISTED).map(button);
  return [
    (isOrdinary(own) ? note : notice)(faultsOf(own, graph)),
    html`<p class="listed">${buttons}</p>`,
  ];
}

/** @param name of the layer that says whether it fires */
function ofFilter(
  { wiring }: Parts,
  selection: Selection,
  name: string,
  { value: health, problem = "" }: Answer<ChannelHealth>,
  own?: FilterHealth,
) {
  if (!health) return notice(problem);
  const channel = wiring.channelOf(selection);
  const classes = health.favourites[channel].map((index) => wiring.classes[index]).join(", ");
  const isDead = own?.dead.includes(channel);
  const faults = [
    isDead && _("It is dead: %(name)s is never positive here, on any of your pictures.", { name }),
    own?.near_zero.includes(channel) && _("Its weights are near zero."),
  ];
  const facts = [
    _("On your data, %(share)s of its values are positive.", {
      share: share(health.active_share[channel]),
    }),
    classes && _("It answers most to: %(classes)s.", { classes }),
  ];
  return [
    notice(faults.filter(Boolean).join(" ")),
    isDead ? null : html`<p>${facts.join(" ")}</p>`,
  ];
}
