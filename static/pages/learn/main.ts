/** The Learn page: a lesson whose figures follow the pad. */

import "../../components/masthead.ts";
import "./question.ts";
import { computed } from "@preact/signals-core";
import { find } from "../../common/dom.ts";
import { history, location } from "../../common/host.ts";
import { PadPage } from "../../components/input/page.ts";
import { Readout } from "../../components/input/readout.ts";
import { Store } from "../../state/store.ts";
import { Deck } from "./deck.ts";
import { FIRST_STATE, tableOf } from "./fields.ts";
import { FIGURES } from "./figures/figures.ts";
import { startFigure } from "./live-figure.ts";

const page = new PadPage();
const { engine, inputPanel } = page;
const readout = new Readout();

// This fragment asks for the list of lessons. Any other holds the drawing.
if (location.hash === "#lessons") {
  history.replaceState(null, "", location.href.split("#")[0]);
  find("#lessons", HTMLElement).showPopover();
}

page.start(async (graph, samples) => {
  const store = new Store(FIRST_STATE);
  const [{ name }] = graph.layers;
  const { subject: reading } = page.read(
    graph,
    (input) => engine.activations(input, { layers: name }),
    ({ prediction }) => readout.show(prediction, graph.classes),
  );
  const subject = computed(() => {
    const pixels = reading.value?.tensors.get(name);
    return reading.value && pixels ? { ...reading.value, pixels } : null;
  });
  const hosts = [...document.querySelectorAll<HTMLElement>("figure.live")];
  const deck = new Deck(hosts, store);
  for (const [i, host] of hosts.entries())
    startFigure(FIGURES[deck.names[i]], { engine, graph, inputPanel, store, host }, subject);

  // The lesson's template marks each button that chooses a network.
  const choosers = [...document.querySelectorAll<HTMLButtonElement>("[data-chooses]")];
  const networks = choosers.map(({ value }) => value);
  const address = page.connect(
    { store, table: tableOf(deck.names, networks), show: (state) => deck.arrive(state) },
    samples,
    { before: () => deck.chooseNearest() },
  );
  // This listener comes after the one that lays the page out anew.
  find("#present", HTMLElement).addEventListener("click", () => deck.scrollToFigure());
  await address.begin();
});
