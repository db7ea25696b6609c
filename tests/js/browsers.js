/** Prints what the pages use and the oldest browsers lack, by MDN's data. Give their versions as JSON. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { STATIC, sources } from "./sources.js";

const { api, css, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const oldest = Object.entries(JSON.parse(process.argv[2]));

function sourceOf(ending) {
  const names = sources.filter((name) => name.endsWith(ending) && !name.includes("/simd/"));
  const texts = names.map((name) => readFileSync(new URL(name, STATIC), "utf8"));
  return texts.join("\n").replace(/\/\*.*?\*\/|\/\/ .*?$/gms, "");
}

function isIn([browser, version], { support }) {
  const isPlain = (one) => !one.flags && !one.prefix && !one.alternative_name;
  const since = (one) => Number.parseFloat(String(one.version_added).replace("≤", ""));
  return [support[browser]].flat().some((one) => isPlain(one) && since(one) <= version);
}

const isEverywhere = ({ __compat }) => !__compat || oldest.every((one) => isIn(one, __compat));

/** Each name with its feature, down to this depth. */
function featuresIn(tree, depth) {
  const own = Object.entries(tree).filter(([name]) => name !== "__compat");
  return depth ? own.flatMap((entry) => [entry, ...featuresIn(entry[1], depth - 1)]) : [];
}

/** A name that several features have is taken for the oldest of them. */
function lacking(text, pattern, features) {
  return [...new Set(text.match(pattern))].filter((used) => {
    const named = features.filter(([name]) => name === used || name === `${used}_static`);
    return named.length && !named.some(([, feature]) => isEverywhere(feature));
  });
}

function lackingIn([, property, value]) {
  const feature = css.properties[property] ?? {};
  if (!isEverywhere(feature)) return [property];
  const words = lacking(value, /(?<![\w-])[a-z][\w-]*/g, featuresIn(feature, 1));
  return words.map((word) => `${property}: ${word}`);
}

const [styles, scripts] = [sourceOf(".css"), sourceOf(".ts")];
const ownNames = new Set(scripts.match(/(?<![.\w]|new )\w+/g));
const builtIn = [...featuresIn(api, 2), ...featuresIn(javascript.builtins, 2)];
const found = [
  ...[...styles.matchAll(/^ *([a-z-]+):\s([^;{]+);/gm)].flatMap(lackingIn),
  ...lacking(styles, /(?<![\w:-])[a-z-]+(?=\()/g, featuresIn(css.types, 2)),
  ...lacking(styles, /(?<=:)[a-z-]+/g, featuresIn(css.selectors, 1)),
  ...lacking(styles, /(?<=@)[a-z-]+/g, featuresIn(css["at-rules"], 1)),
  ...lacking(scripts, /(?<=\.|new )\w+/g, builtIn).filter((name) => !ownNames.has(name)),
];
console.log(JSON.stringify([...new Set(found)].sort()));
