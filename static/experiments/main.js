/** The Experiments page: the pad, and one topic that works on what is drawn there. */

import { Address } from "../board/address.js";
import { Board } from "../board/board.js";
import { carryAlong } from "../board/carry.js";
import { Reader } from "../board/reader.js";
import { Readout } from "../board/readout.js";
import { sampleButtons } from "../board/samples.js";
import { Api } from "../common/api.js";
import { embedded, find } from "../common/dom.js";
import { retryDelay, Unreachable } from "../common/http.js";
import { lazily } from "../common/lazy.js";
import { Sharing } from "../common/sharing.js";
import { isPresenting, setPresenting } from "../common/switches.js";

/** @import {Texts, View} from "../board/address.js" */
/** @import {Config} from "../board/board.js" */
/** @import {Parts, Topic} from "./types.js" */

/** @type {Record<string, () => Promise<{start: (parts: Parts) => Promise<Topic>}>>} */
const TOPICS = {
  move: () => import("./move/topic.js"),
  break: () => import("./break.js"),
  why: () => import("./why/topic.js"),
  train: () => import("./train/topic.js"),
  deeper: () => import("./deeper.js"),
};

/** @type {Config & {topic: string, opening: string}} */
const config = embedded("config");
const page = find("main", HTMLElement);
const api = new Api(config.model);
const board = new Board(api, config);
const readout = new Readout();
const loadTopic = lazily(TOPICS[config.topic]);
const looks = () => ({ present: isPresenting() && "1" });
carryAlong(board, config.model, looks);

/** @param {unknown} error */
function fail(error) {
  board.fail(error);
  if (error instanceof Unreachable) setTimeout(board.onChange, retryDelay());
}

async function start() {
  const [graph, samples, module] = await Promise.all([api.graph(), api.samples(), loadTopic()]);
  const changed = (/** @type {string | undefined} */ gesture) => address.record(gesture);
  const topic = await module.start({ api, graph, board, changed, fail });
  find("#samples", HTMLElement).append(
    ...sampleButtons(api, samples, (sample) => board.openSample(sample)),
  );

  /** @type {View<Texts>} */
  const view = {
    state: () => ({ ...topic.fields(), ...looks() }),
    write: (texts) => texts,
    hasWork: !!topic.hasWork,
    read: (fields, usesWork) => {
      const presents = !!fields.choice("present", ["1"]);
      return () => {
        setPresenting(presents);
        topic.restore(fields, usesWork);
      };
    },
  };
  const opening = samples.filter(({ id }) => id === config.opening);
  const address = new Address(view, board, { ...config, samples: [...opening, ...samples] });
  const sharing = new Sharing();
  find("#share", HTMLElement).addEventListener("click", async () => {
    const { picture } = board.wish.scene;
    sharing.open(await address.link(), !!picture?.isUpload);
  });
  find("#present", HTMLElement).addEventListener("click", () => {
    setPresenting(!isPresenting());
    address.record();
  });

  const reader = new Reader(
    api,
    topic.ask ?? (async (input) => ({ prediction: await api.predict(input) })),
    (result) => {
      const { prediction, padToInput } = result;
      readout.show(prediction, graph.classes);
      board.showFrame(padToInput, graph.layers[0].shape);
      page.classList.remove("stale");
      board.notice.readingArrived();
      topic.show({ ...result, isDrawing: board.isDrawing });
    },
    (error) => board.fail(error),
  );
  board.onChange = () => reader.read(board.wish);
  await address.begin();
}

board.startOrRetry(start);
