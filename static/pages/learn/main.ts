/** The Learn page: a lesson whose figures follow the pad. */

import "../../components/masthead.ts";
import "./question.ts";
import { embedded, find } from "../../common/dom.ts";
import { Address, type View } from "../../components/input/address.ts";
import type { Config } from "../../components/input/config.ts";
import { InputPanel } from "../../components/input/panel.ts";
import { Reader } from "../../components/input/reader.ts";
import { Readout } from "../../components/input/readout.ts";
import { showSamples } from "../../components/input/samples.ts";
import { Sharing } from "../../components/sharing.ts";
import { engineFor } from "../../engine/engine.ts";
import type { Texts } from "../../state/fragment.ts";
import { isPresenting, setPresenting } from "../../state/switches.ts";
import { Choice } from "./choice.ts";
import { Deck, LAST } from "./deck.ts";
import { LiveFigure } from "./live-figure.ts";

const config: Config = embedded("config");
const engine = engineFor(config.model);
const inputPanel = new InputPanel(engine, config);
const readout = new Readout();

// The fragment holds the drawing, so the link to the list of lessons leaves it alone.
if (location.hash === "#lessons") history.replaceState(null, "", location.href.split("#")[0]);
find("[href='#lessons']", HTMLElement).addEventListener("click", (event) => {
  event.preventDefault();
  find("#lessons [aria-current]", HTMLElement).focus();
});

async function start() {
  const [graph, samples] = await Promise.all([engine.graph(), engine.samples()]);
  showSamples(engine, samples, inputPanel);
  const elements = [...document.querySelectorAll("figure.live")].filter(
    (one) => one instanceof HTMLElement,
  );
  const showAgain = () => {
    for (const figure of figures) figure.show();
  };
  const choice = new Choice(showAgain, () => address.record());
  const figures = elements.map(
    (element) => new LiveFigure(element, { engine, graph, inputPanel, choice }),
  );
  const deck = new Deck(elements, () => address.record("step"));

  const view: View<Texts> = {
    state: () => ({ figure: deck.linked, network: choice.value, present: isPresenting() && "1" }),
    write: (texts) => texts,
    hasWork: false,
    read: (fields) => {
      const [presents, figure] = [
        !!fields.choice("present", ["1"]),
        fields.choice("figure", [...deck.names, LAST]),
      ];
      const network = fields.choice("network", choice.options);
      return () => {
        choice.restore(network);
        setPresenting(presents);
        deck.restore(figure);
      };
    },
  };
  const address = new Address(view, inputPanel, { ...config, samples });
  const sharing = new Sharing();
  find("#share", HTMLElement).addEventListener("click", async () => {
    deck.chooseNearest();
    sharing.open(await address.link(), !!inputPanel.request.scene.picture?.isUpload);
  });
  find("#present", HTMLElement).addEventListener("click", () => {
    deck.chooseNearest();
    setPresenting(!isPresenting());
    if (deck.linked) deck.scrollToFigure();
    address.record();
  });

  const [{ name, shape }] = graph.layers;
  const reader = new Reader(
    engine,
    (input) => engine.activations(input, { layers: name }),
    ({ prediction, padToInput, input, tensors }) => {
      readout.show(prediction, graph.classes);
      inputPanel.showFrame(padToInput, shape);
      inputPanel.recover();
      const pixels = tensors.get(name);
      for (const figure of figures) if (pixels) figure.show({ input, pixels });
    },
    (error) => inputPanel.fail(error),
  );
  inputPanel.onChange = () => reader.read(inputPanel.request);
  await address.begin();
}

inputPanel.startOrRetry(start);
