/** What every page with a pad has: the pad and its samples, the readout, the address, Present and Share. */

import { signal } from "@preact/signals-core";
import { embedded, find } from "../../common/dom.ts";
import { engineFor, type Graph, type Prediction, type Sample } from "../../engine/engine.ts";
import { site } from "../../engine/site.ts";
import { connectPresent } from "../../state/switches.ts";
import { followRun } from "../growing-run.ts";
import { Sharing } from "../sharing.ts";
import { Address, type Linked } from "./address.ts";
import type { Config } from "./config.ts";
import { InputPanel } from "./panel.ts";
import { type InputRequest, Reader, type Result } from "./reader.ts";
import { showSamples } from "./samples.ts";

/** What is on the pad, and the network's answer. `input` is what the API takes for it. */
export type Subject<Fetched> = Result<Fetched> & { isDrawing: boolean };

export class PadPage<Own = object> {
  config: Config & Own = embedded("config");
  engine = engineFor(this.config.model);
  inputPanel = new InputPanel(this.engine, this.config);
  sharing = new Sharing();

  /**
   * The pad works from the first moment. The rest of the page is built once the server answers.
   * @param build it ends by awaiting `begin` of its address
   */
  start(build: (graph: Graph, samples: Sample[]) => Promise<void>) {
    this.inputPanel.startOrRetry(async () => {
      const [graph, samples] = await Promise.all([this.engine.graph(), this.engine.samples()]);
      showSamples(this.engine, samples, this.inputPanel);
      await build(graph, samples);
      if (site.run) this.#offerNewerStep(site.run.step);
    });
  }

  /** Once, since training may save many more. */
  #offerNewerStep(shown: number | null) {
    let isOffered = false;
    followRun(this.engine, ({ own_step: newest }) => {
      if (isOffered || newest === shown) return;
      isOffered = true;
      this.inputPanel.notice.aboutNewerStep();
    });
  }

  /**
   * Keeps a store, the address and the saved work in step, and connects Present and Share.
   * @param samples the page opens with the first
   */
  connect<State extends { presenting: boolean }>(
    linked: Linked<State>,
    samples: Sample[],
    /** `before` is called first, at a press of either button. `share` replaces the plain dialog. */
    { before, share }: { before?: () => void; share?: () => void } = {},
  ) {
    const address = new Address(linked, this.inputPanel, { ...this.config, samples });
    connectPresent(linked.store, before);
    find("#share", HTMLElement).addEventListener("click", async () => {
      before?.();
      if (share) share();
      else this.sharing.open(await address.link(), this.inputPanel.hasUpload);
    });
    return address;
  }

  /**
   * Has the network read the pad at each change.
   * @param ask for the prediction, and whatever else the page shows
   * @param show is called with each answer, before the views that read `subject`
   */
  read<Fetched extends { prediction: Prediction }>(
    graph: Graph,
    ask: (input: object) => Promise<Fetched>,
    show?: (subject: Subject<Fetched>, request: InputRequest) => void,
  ) {
    const { inputPanel } = this;
    const subject = signal<Subject<Fetched> | null>(null);
    const reader = new Reader(
      this.engine,
      ask,
      (result, request) => {
        const latest = { ...result, isDrawing: inputPanel.isDrawing };
        inputPanel.showFrame(result.padToInput, graph.layers[0].shape);
        inputPanel.recover();
        show?.(latest, request);
        subject.value = latest;
      },
      (error) => inputPanel.fail(error),
    );
    inputPanel.onChange = () => reader.read(inputPanel.request);
    return { reader, subject };
  }
}
