/**
 * The user's work. It belongs to the browser's tab, so every page, model and language reads it here.
 * docs/reference/formats.md lists the keys.
 */

/** What a released version has stored must go on opening. */
const PREFIX = "convscope 1 ";

/** The frames of one page share the tab's storage, and each must show what its own link says. */
const isEmbedded = globalThis.document?.documentElement.matches(".embedded, .notebook");

const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
/** The keys that this page has saved, also before a reload. */
const ownKeys: Set<string> = new Set(navigation?.type === "reload" ? saved("own keys") : []);
write("own keys", [...ownKeys]);

/** Packing a link takes a moment, so a page can be reloaded before its address has caught up. */
export const isNewerThanAddress = (key: string) => ownKeys.has(key);

/** The page now shows what a link holds, and has left the saved value as it was. */
export function preferAddress(key: string) {
  ownKeys.delete(key);
  write("own keys", [...ownKeys]);
}

/** @returns null if nothing is saved, or a page in a frame is refused its storage */
export function saved(key: string): any {
  if (isEmbedded) return null;
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param value plain JSON
 * @returns false if the storage is refused or full
 */
export function save(key: string, value: unknown): boolean {
  const isSaved = write(key, value);
  ownKeys[isSaved ? "add" : "delete"](key);
  write("own keys", [...ownKeys]);
  return isSaved;
}

function write(key: string, value: unknown): boolean {
  if (isEmbedded) return false;
  try {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** What the page offers only once. These belong to the browser, and not to the tab. */
type Once = "toured" | "introduced";

export function isDone(key: Once): boolean {
  try {
    return !!localStorage.getItem(PREFIX + key);
  } catch {
    return false;
  }
}

export function markDone(key: Once) {
  try {
    localStorage.setItem(PREFIX + key, "true");
  } catch {
    // A page in a frame may be refused its storage, and then offers it again.
  }
}
