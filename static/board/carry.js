/** Takes what is on the pad along to another model, another page or another language. */

import { find } from "../common/dom.js";
import { isPresenting } from "../common/switches.js";
import { inputFields, writeLink } from "./link.js";

/** @import {Board} from "./board.js" */

/** In the tab's own storage: how the last page was left, and what each kind of model last had. */
const KEYS = {
  file: "convscope file",
  menu: "convscope menu",
  grey: "convscope pad",
  colour: "convscope photo",
};

/**
 * The model menu carries the pad, and so does each link marked `data-carries`. Their own
 * `data-colour` says that they lead to a colour model.
 * @param {Board} board
 * @param {{model: string, isColour: boolean}} config
 * @param {() => Parameters<typeof writeLink>[0]} looksOf the fields that suit any model of this page
 */
export function carryAlong(board, { model, isColour }, looksOf) {
  const menu = document.querySelector("select#model");
  const page = find("main", HTMLElement);

  /**
   * @param {URL} url
   * @param {HTMLElement} chosen
   * @param {typeof looksOf} fieldsOf
   */
  async function leave(url, chosen, fieldsOf) {
    page.classList.add("stale");
    // Until then the pad is empty, and would be carried in place of the address's drawing.
    await board.started;
    const fields = fieldsOf();
    const { scene, fit } = board.wish;
    // A model's own examples are no samples of another.
    const isFile =
      scene.picture && (!scene.picture.sample || scene.picture.sample.startsWith("example-"));
    const own = isFile ? null : await inputFields(scene, fit === "none" && fit);
    const [leaving, arriving] = [isColour, "colour" in chosen.dataset].map((one) =>
      one ? KEYS.colour : KEYS.grey,
    );
    keep(leaving, JSON.stringify(own));
    const input = leaving === arriving ? own : JSON.parse(storage()?.getItem(arriving) ?? "null");
    const file = isFile && !input ? scene.picture?.file : null;
    const isLeft = !!file && !(await shelve(file));
    url.hash = writeLink({ ...fields, ...input, upload: isLeft && "1" });
    location.assign(url);
  }

  // Back may bring this very page again, with the menu as it was left.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) page.classList.remove("stale");
    if (menu instanceof HTMLSelectElement) menu.value = model;
  });
  if (menu instanceof HTMLSelectElement) {
    menu.addEventListener("change", () => {
      const url = new URL(location.href);
      url.searchParams.set("model", menu.value);
      keep(KEYS.menu, "1");
      leave(url, menu.selectedOptions[0], looksOf);
    });
  }
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[data-carries]");
    const isPlain = !event.ctrlKey && !event.metaKey && !event.shiftKey;
    if (!(link instanceof HTMLAnchorElement) || !isPlain) return;
    event.preventDefault();
    if (link.ariaCurrent) return;
    const { v: _version, ...own } = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
    // While nothing has been done here, the next page opens with its own sample.
    if (!location.hash) return location.assign(link.href);
    leave(new URL(link.href), link, () => ({ ...own, present: isPresenting() && "1" }));
  });
  addEventListener("reloading", (event) => {
    const errands = /** @type {CustomEvent} */ (event).detail;
    errands.push(
      board.started.then(() => {
        const { picture } = board.wish.scene;
        return picture?.isUpload && shelve(picture.file);
      }),
    );
  });
}

/**
 * Gives the model menu its focus back, and hands over the picture that came along.
 * @returns {Promise<Blob | null>}
 */
export async function arrive() {
  const [hasFile, wasMenu] = [KEYS.file, KEYS.menu].map((key) => {
    const mark = storage()?.getItem(key);
    storage()?.removeItem(key);
    return mark;
  });
  if (wasMenu) find("#model", HTMLElement).focus({ preventScroll: true, focusVisible: false });
  if (!hasFile) return null;
  const file = await shelf((files) => files.get("carried")).catch(() => null);
  await shelf((files) => files.clear()).catch(() => {});
  return file ?? null;
}

/**
 * @param {Blob} file
 * @returns {Promise<boolean>} whether it will be there on arrival
 */
async function shelve(file) {
  const isKept = !!(await shelf((files) => files.put(file, "carried")).catch(() => false));
  if (isKept) keep(KEYS.file, "1");
  return isKept;
}

/**
 * @param {string} key
 * @param {string} text
 */
function keep(key, text) {
  try {
    sessionStorage.setItem(key, text);
  } catch {
    // Storage that is refused or full is no reason to stay on this page.
  }
}

/** A page in a frame may be refused its storage. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

/**
 * A photo is too large for the tab's storage, and waits in a database while the page changes.
 * @param {(files: IDBObjectStore) => IDBRequest} ask
 * @returns {Promise<any>}
 */
function shelf(ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("convscope");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = ask(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  });
}
