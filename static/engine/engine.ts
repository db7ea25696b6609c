/** The engine for each model. `types.ts` says what an engine can be asked. */

import { call, staticUrl } from "../common/http.ts";
import { choosingEngine, loadInPage } from "./choosing.ts";
import { filesEngine } from "./files.ts";
import { serverEngine } from "./server.ts";
import { networkFileOf, site } from "./site.ts";
import type { Engine } from "./types.ts";

export type * from "./types.ts";

/** By model. */
export const engines: Map<string, Engine> = new Map();

export function engineFor(model = "") {
  const engine =
    engines.get(model) ?? choosingEngine(remoteFor(model), site.networks?.[model] ?? {});
  engines.set(model, engine);
  return engine;
}

const remoteFor = (model: string) =>
  site.exported ? filesEngine(model, site.exported) : serverEngine(model);

/**
 * A network that only the page runs, as it is no model of the server's. Give it a `tensor` as input.
 */
export const pageOnly = (id: string) => loadInPage(networkFileOf(id), remoteFor(id));

/** @param id of a sample photo */
export const photo = async (id: string) => new Blob([await call(staticUrl(`photos/${id}.jpg`))]);
