/**
 * The user's work. It belongs to the browser's tab, so every page, model and language reads it here.
 * docs/reference/formats.md lists the keys.
 */

/** What a released version has stored must go on opening. */
const PREFIX = "convscope 1 ";

/** The frames of one page share the tab's storage, and each must show what its own link says. */
const isEmbedded = globalThis.document?.documentElement.classList.contains("embedded");

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
/** @type {Set<string>} the keys that this page has saved, also before a reload */
const ownKeys = new Set(navigation?.type === "reload" ? saved("own keys") : []);
write("own keys", [...ownKeys]);

/**
 * Packing a link takes a moment, so a page can be reloaded before its address has caught up.
 * @param {string} key
 */
export const isNewerThanAddress = (key) => ownKeys.has(key);

/**
 * The page now shows what a link holds, and has left the saved value as it was.
 * @param {string} key
 */
export function preferAddress(key) {
  ownKeys.delete(key);
  write("own keys", [...ownKeys]);
}

/**
 * @param {string} key
 * @returns {any} null if nothing is saved, or a page in a frame is refused its storage
 */
export function saved(key) {
  if (isEmbedded) return null;
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value plain JSON
 * @returns {boolean} false if the storage is refused or full
 */
export function save(key, value) {
  const isSaved = write(key, value);
  ownKeys[isSaved ? "add" : "delete"](key);
  write("own keys", [...ownKeys]);
  return isSaved;
}

/** @type {typeof save} */
function write(key, value) {
  if (isEmbedded) return false;
  try {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
