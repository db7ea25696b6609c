/** The pad follows the data: it offers that data's samples, and fits an input as that data was fitted. */

import { find } from "../../common/dom.ts";
import { once, track } from "../../common/tasks.ts";
import type { PadPage } from "../../components/input/page.ts";
import { showSamples } from "../../components/input/samples.ts";
import type { Engine, Sample } from "../../engine/engine.ts";
import { fashionSamples, isFashion, withFashion } from "../../engine/fashion.ts";
import { networkFile, trainedEngine } from "../../engine/training/exploring.ts";
import { newRun } from "../../engine/training/run.ts";
import { DIGITS } from "../../engine/training/running.ts";
import { USUAL } from "../../engine/training/settings.ts";
import type { Workbench } from "../../engine/training/workbench.ts";
import { watch } from "../../state/store.ts";

const hasFashion = (bench: Workbench) => bench.work.settings.data === "fashion";

/**
 * The page asks its engine only how an input is fitted, so any network of the same data will do.
 * @param limits on a drawing
 */
export function padEngine(lenet: Engine, bench: Workbench, limits: object): Engine {
  const forClothes = once(async () => {
    const file = await networkFile(
      newRun({ ...USUAL, data: "fashion", layers: [] }, DIGITS),
      limits,
    );
    return trainedEngine(await file.arrayBuffer(), lenet);
  });
  const engineFor = async ({ sample }: any) =>
    (sample ? isFashion(sample) : hasFashion(bench)) ? forClothes() : lenet;
  return {
    ...withFashion(lenet),
    copy: async (input, fit) => (await engineFor(input)).copy(input, fit),
    predict: async (input) => (await engineFor(input)).predict(input),
    activations: async (input, query) => (await engineFor(input)).activations(input, query),
  };
}

/**
 * A sample of other data gives way to one of this data. A drawing or an upload stays.
 * @param onFollowed is called once the pad has followed
 */
export function followData(
  { engine, inputPanel }: PadPage,
  bench: Workbench,
  digits: Sample[],
  onFollowed: () => void,
) {
  const clothes = fashionSamples();
  const offered = () => (hasFashion(bench) ? clothes : digits);
  const suits = (id?: string) => !id || isFashion(id) === hasFashion(bench);
  inputPanel.suited = (sample) => (suits(sample.id) ? sample : offered()[0]);
  const show = () => {
    showSamples(engine, offered(), inputPanel);
    find("#mnist-credit", HTMLElement).hidden = hasFashion(bench);
    find("#fashion-credit", HTMLElement).hidden = !hasFashion(bench);
  };
  const follow = async () => {
    show();
    await inputPanel.started;
    // After Back, the address is opening a picture of its own.
    await inputPanel.opened;
    const { scene, fit } = inputPanel.request;
    const { picture, strokes, isLinked = false } = scene;
    picture?.forgetCopies();
    if (suits(picture?.sample)) inputPanel.onChange();
    else
      await inputPanel.restore(
        { sample: offered()[0], strokes: [], fit },
        { isLinked, isUndoable: strokes.length > 0 },
      );
    onFollowed();
  };
  show();
  watch(
    () => hasFashion(bench),
    () => track(follow()),
  );
  // A download that has failed may have worked by the time that a run has been tested.
  watch(
    () => hasFashion(bench) && !!bench.entry?.evaluation,
    () => suits(inputPanel.request.scene.picture?.sample) || track(follow()),
  );
}
