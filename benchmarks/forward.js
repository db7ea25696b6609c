/** Times LeNet's forward pass in four engines, which take turns. `engine.py` runs this. */

import "@tensorflow/tfjs-backend-cpu";
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { readNetwork, weightsOf } from "../static/engine/network/network.ts";
import { forward, outputOf } from "../static/engine/network/pass.ts";
import { lenet, volumeOf } from "./convnetjs.js";
import { byTurns, fileAt, given, peak, profile } from "./turns.js";

const network = readNetwork(fileAt(0));
const pixels = Float32Array.from(given());
const LEARNED = ["conv1", "conv2", "fc1", "fc2", "fc3"];

/** The others put channels last, so the weights are reordered to match. */
async function weightsChannelsLast() {
  await tf.setBackend("cpu");
  return LEARNED.map((name) => {
    const { weight, bias } = weightsOf(network, name);
    const shape = name === "fc1" ? [120, 16, 5, 5] : weight.shape;
    const own = tf.tensor(weight.values, shape);
    const values = (shape.length === 4 ? tf.transpose(own, [0, 2, 3, 1]) : own).dataSync();
    return { values, shape: weight.shape, bias: bias.values };
  });
}

function inConvNetJs(weights) {
  const net = lenet();
  for (const [i, layer] of net.layers.filter(({ filters }) => filters).entries()) {
    const { values, bias } = weights[i];
    for (const [unit, { w }] of layer.filters.entries())
      w.set(values.subarray(unit * w.length, (unit + 1) * w.length));
    layer.biases.w.set(bias);
  }
  const input = volumeOf(pixels);
  return () => net.forward(input).w;
}

async function inTensorFlow(weights, backend) {
  await tf.setBackend(backend);
  const layers = weights.map(({ values, shape: [count, ...rest], bias }) => {
    const isConv = rest.length > 1;
    const own = tf.tensor(values, isConv ? [count, 5, 5, rest[0]] : [count, ...rest]);
    return [tf.transpose(own, isConv ? [1, 2, 3, 0] : [1, 0]), tf.tensor(bias)];
  });
  return () =>
    tf.tidy(() => {
      let x = tf.tensor(pixels, [1, 32, 32, 1]);
      for (const [weight, bias] of layers.slice(0, 2))
        x = tf.maxPool(tf.relu(tf.add(tf.conv2d(x, weight, 1, "valid"), bias)), 2, 2, "valid");
      x = tf.reshape(x, [1, 400]);
      for (const [weight, bias] of layers.slice(2, 4))
        x = tf.relu(tf.add(tf.matMul(x, weight), bias));
      return tf.softmax(tf.add(tf.matMul(x, layers[4][0]), layers[4][1])).dataSync();
    });
}

tf.enableProdMode();
const weights = await weightsChannelsLast();
const BACKENDS = { "TensorFlow.js, cpu": "cpu", "TensorFlow.js, wasm": "wasm" };
const works = {
  convscope: () =>
    outputOf(forward(network, { shape: [1, 32, 32], values: pixels }), "softmax").values,
  ConvNetJS: inConvNetJs(weights),
};
for (const [name, backend] of Object.entries(BACKENDS))
  works[name] = await inTensorFlow(weights, backend);
const choose = (name) => BACKENDS[name] && tf.setBackend(BACKENDS[name]);
const answers = {};
for (const [name, work] of Object.entries(works)) {
  await choose(name);
  answers[name] = [...work()];
}
const times = await byTurns(works, choose);
const shares = await profile(works.convscope);
console.log(JSON.stringify({ answers, times, shares, peak: await peak() }));
