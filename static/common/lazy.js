/** Parts of a page that load when they are first needed. */

import { call, ROOT } from "./http.js";
import { track } from "./tasks.js";

/**
 * Loads once. A browser may never retry an import that failed, so the server must answer first.
 * @template T
 * @param {() => Promise<T>} load
 * @returns {() => Promise<T>}
 */
export function lazily(load) {
  /** @type {Promise<T> | null} */
  let loading = null;
  return () => {
    loading ??= track(call(`${ROOT}healthz`).then(load));
    loading.catch(() => (loading = null));
    return loading;
  };
}
