/** Times MobileNetV2 with every layer kept, beside ONNX Runtime Web's answer alone. `engine.py` runs this. */

import * as ort from "onnxruntime-web";
import { readNetwork } from "../static/engine/network/network.ts";
import { forward, outputOf } from "../static/engine/network/pass.ts";
import { byTurns, fileAt, given, peak, profile } from "./turns.js";

const network = readNetwork(fileAt(0));
const { shape } = network.layers[0];
const values = Float32Array.from(given());
ort.env.wasm.numThreads = 1;
const session = await ort.InferenceSession.create(fileAt(1));
const feeds = { [session.inputNames[0]]: new ort.Tensor(values, [1, ...shape]) };

const works = {
  convscope: () => outputOf(forward(network, { shape, values }), network.logits).values,
  "ONNX Runtime Web": async () => (await session.run(feeds))[session.outputNames[0]].data,
};
const answers = {};
for (const [name, work] of Object.entries(works)) answers[name] = [...(await work())];
const times = await byTurns(works);
const shares = await profile(works.convscope);
console.log(JSON.stringify({ answers, times, shares, peak: await peak() }));
