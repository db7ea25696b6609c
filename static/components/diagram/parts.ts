/** A graph of layers as the parts of a diagram: steps, blocks and repeats. Never touches the page. */

import { isDepthwise, shapeAsMaps } from "../../engine/maps.ts";
import { forksOf } from "./layout.ts";
import type { Layer, Part } from "./types.ts";

const MINOR = ["relu", "activation", "prelu", "batchnorm", "groupnorm", "pad"];
/** So many alike modules in a block each stay one part, as a dense block's layers do. */
const FEWEST_ALIKE = 3;

export const partsOf = (layers: Layer[]) => repeated(joined(grouped(stepsOf(layers), 0)));

const isMinor = ({ kind, parameters, cellwise, sources }: Layer) =>
  MINOR.includes(kind) || (!!cellwise && !parameters && sources.length === 1);

/** MobileNet's blocks: a depthwise convolution and a 1×1 one, perhaps after another 1×1 one. */
export function separableOf(layers: Layer[]) {
  const convs = layers
    .filter(({ kind }) => kind === "conv")
    .map((one) => (isDepthwise(one) ? "depthwise" : one.window?.size.join("×")));
  if (convs.join(" ") === "1×1 depthwise 1×1") return "inverted";
  return convs.join(" ") === "depthwise 1×1" ? "separable" : null;
}

/** In the same module. A plain function such as `F.relu` may also lie in one that is further out. */
function isBeside(layer: Layer, source: Layer): boolean {
  const isPlain = isMinor(layer) && !layer.parameters && source.parameters > 0;
  return (
    String(source.group.slice(0, isPlain ? layer.group.length : undefined)) === String(layer.group)
  );
}

/** A step is named after its main layer, so a pool or a sum must not take in a norm's parameters. */
function canJoin({ main, layers }: Part, layer: Layer): boolean {
  if (isMinor(layer)) return main.parameters > 0 || !layer.parameters;
  return isMinor(main) && (layer.parameters > 0 || layers.every((one) => !one.parameters));
}

/** Reshapes are left out, and a minor layer joins the one before it or, failing that, the one after. */
function stepsOf(layers: Layer[]) {
  const origins = new Map<string, string>();
  const originOf = (name: string) => origins.get(name) ?? name;
  const kept = layers.flatMap((layer) => {
    const sources = [...new Set(layer.sources.map(originOf))];
    if (!["reshape", "flatten"].includes(layer.kind)) return [{ ...layer, sources }];
    origins.set(layer.name, sources[0]);
    return [];
  });
  const read = kept.flatMap(({ sources }) => sources);
  /** By the name of each of its layers. */
  const steps = new Map<string, Part>();
  for (const layer of kept) {
    const [source] = layer.sources;
    const before = steps.get(source);
    const isOwn = layer.sources.length === 1 && read.indexOf(source) === read.lastIndexOf(source);
    const isNear = before?.sources.length && isBeside(layer, before.output);
    if (before && isOwn && isNear && canJoin(before, layer)) {
      before.layers.push(layer);
      Object.assign(before, { output: layer, main: isMinor(layer) ? before.main : layer });
      steps.set(layer.name, before);
    } else {
      const sources = layer.sources.map((name) => steps.get(name)?.id ?? name);
      steps.set(layer.name, {
        id: layer.name,
        type: "step",
        layers: [layer],
        main: layer,
        output: layer,
        sources,
      });
    }
  }
  return [...new Set(steps.values())];
}

/**
 * A module in which paths meet becomes a block. Any other gives up its parts.
 * @param steps of one module, or of the whole network
 * @param depth of that module
 */
function grouped(steps: Part[], depth: number, all = steps): Part[] {
  const pathOf = ({ main }: Part) => main.group.slice(0, depth + 1).join(".");
  const paths = [...new Set(steps.filter(({ main }) => main.group.length > depth).map(pathOf))];
  const modules = paths.map((id) => {
    const own = steps.filter((step) => step.main.group.length > depth && pathOf(step) === id);
    const readOutside = all.flatMap((other) => (own.includes(other) ? [] : other.sources));
    const isWhole = own.slice(0, -1).every((step) => !readOutside.includes(step.id));
    return { id, own, isWhole, inner: grouped(own, depth + 1, all), look: own.map(lookOf).join() };
  });
  const hasJoin = steps.some((step) => step.main.group.length === depth && step.sources.length > 1);
  let parts = steps;
  for (const { id, own, isWhole, inner, look } of modules) {
    const isAlike =
      hasJoin &&
      own.length > 1 &&
      modules.filter((one) => one.look === look).length >= FEWEST_ALIKE;
    const isOne =
      inner.some(({ sources }) => sources.length > 1) ||
      (own.every(({ main }) => main.kind === "conv") &&
        separableOf(own.flatMap(({ layers }) => layers)));
    const isBlock = isWhole && (isAlike || (inner.length > 1 && isOne));
    parts = replaced(parts, own, isBlock ? [blockOf(id, inner)] : inner);
  }
  return parts;
}

/** Branches that no module holds become a block too, with the name of their join. */
const joined = (parts: Part[]) =>
  forksOf(parts).reduce(
    (own, fork) => replaced(own, fork, [blockOf(fork[fork.length - 1].id, fork)]),
    parts,
  );

/** `fresh` takes the place of the last of `old`, and is read wherever they were. */
function replaced(parts: Part[], old: Part[], fresh: Part[]): Part[] {
  const ids = old.map(({ id }) => id);
  const placed = parts.flatMap((part) =>
    part.id === ids.at(-1) ? fresh : ids.includes(part.id) ? [] : [part],
  );
  const holders = new Map(placed.flatMap(({ id, layers }) => layers.map(({ name }) => [name, id])));
  // Whatever a part is called, it holds the layers that others read.
  return placed
    .map((part) => {
      const read = part.layers.flatMap(({ sources }) =>
        sources.map((name) => holders.get(name) ?? name),
      );
      return { ...part, sources: [...new Set(read)].filter((id) => id !== part.id) };
    })
    .sort((a, b) => orderOf(parts, a) - orderOf(parts, b));
}

/** Where its output comes in the forward pass. */
const orderOf = (parts: Part[], { output }: Part): number =>
  parts.findIndex(({ layers }) => layers.includes(output));

function blockOf(id: string, parts: Part[], type: Part["type"] = typeOf(parts)): Part {
  // Branches within branches are drawn in place, and so is what a separable block's skip goes round.
  const inner = parts.reduce(
    (own, part) =>
      (type === "branches" && part.type === "branches") ||
      (type === "residual" && part.type === "chain" && separableOf(part.layers))
        ? replaced(own, [part], part.inner ?? [])
        : own,
    parts,
  );
  const { main, output } = inner[inner.length - 1];
  return {
    id,
    type,
    layers: inner.flatMap(({ layers }) => layers),
    main,
    output,
    sources: [],
    inner,
  };
}

/** @param parts of one module */
function typeOf(parts: Part[]): Part["type"] {
  const joins = parts.filter(({ sources }) => sources.length > 1);
  const has = (kind: string) => parts.some(({ layers }) => layers.some((one) => one.kind === kind));
  const adds = joins.some(({ main }) => main.kind === "add");
  if (has("attention")) return adds ? "transformer" : "attention";
  if (adds) return "residual";
  const read = joins.flatMap(({ sources }) => sources);
  if (new Set(read).size < read.length) return "dense";
  return joins.some((join) => join !== parts[0]) ? "branches" : "chain";
}

/** What two parts must share to be alike. A block's first skip may differ from the later ones. */
function lookOf({ type, main, inner, layers }: Part): string {
  const { kind, mode, groups, window, shape } = main;
  if (!inner)
    return [kind, mode, groups, window?.size, window?.dilation, kind === "concat" || shape].join(
      " ",
    );
  // The first of a stage has no skip, and only the channels tell some stages apart.
  const separable = separableOf(layers);
  if (separable) return `${separable} ${shape}`;
  /** The longest way to each. */
  const ways = new Map<string, string[]>();
  for (const part of inner) {
    const [way = []] = part.sources
      .map((id) => ways.get(id) ?? [])
      .sort((a, b) => b.length - a.length);
    ways.set(part.id, [...way, `${part.type} ${part.main.kind} ${part.main.window?.size}`]);
  }
  return `${type} ${shapeAsMaps(main).slice(1)} ${[...ways.values()].at(-1)}`;
}

/** Alike parts in a row become one. */
function repeated(parts: Part[]) {
  const read = parts.flatMap(({ sources }) => sources);
  const runs: Part[][] = [];
  for (const part of parts) {
    const last = runs.at(-1)?.at(-1);
    const follows =
      last &&
      String(part.sources) === last.id &&
      read.indexOf(last.id) === read.lastIndexOf(last.id);
    if (follows && lookOf(last) === lookOf(part)) runs[runs.length - 1].push(part);
    else runs.push([part]);
  }
  return runs
    .filter((run) => run.length > 1)
    .reduce((own, run) => replaced(own, run, [blockOf(run[0].id, run, "repeat")]), parts);
}

/** The parts that lead to a block or a layer, from the outermost in. Empty if there is no such one. */
export function trailTo(parts: Part[], id: string): Part[] {
  for (const part of parts) {
    const trail = trailTo(part.inner ?? [], id);
    if (trail.length) return [part, ...trail];
    if (part.id === id || (!part.inner && part.layers.some(({ name }) => name === id)))
      return [part];
  }
  return [];
}
