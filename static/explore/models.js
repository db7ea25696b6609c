/** The model menu. Another model is another page, and what is on the pad goes along to it. */

import { find } from "../common/dom.js";
import { inputFields, viewFields, writeLink } from "./share/link.js";
import { FIRST_STATE } from "./store.js";

/** @import {Board} from "./board/board.js" */
/** @import {Store} from "./store.js" */

/** In the tab's own storage: how the last switch left, and what each kind of model last had. */
const KEYS = { switched: "convscope switched", grey: "convscope pad", colour: "convscope photo" };

/**
 * @param {Board} board
 * @param {{model: string, isColour: boolean}} config
 * @param {() => Store | null} storeOf none until the server has answered
 */
export function connectModelMenu(board, { model, isColour }, storeOf) {
  const menu = find("#model", HTMLSelectElement);
  const page = find("main", HTMLElement);
  // Back may bring this very page again, with the menu as it was left.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) page.classList.remove("stale");
    menu.value = model;
  });
  menu.addEventListener("change", async () => {
    page.classList.add("stale");
    const { scene, fit } = board.wish;
    const wantsColour = "colour" in menu.selectedOptions[0].dataset;
    // A model's own examples are no samples of another.
    const isFile =
      scene.picture && (!scene.picture.sample || scene.picture.sample.startsWith("example-"));
    const own = isFile ? null : await inputFields(scene, fit === "none" && fit);
    const [leaving, arriving] = [isColour, wantsColour].map((one) =>
      one ? KEYS.colour : KEYS.grey,
    );
    storage()?.setItem(leaving, JSON.stringify(own));
    const input = leaving === arriving ? own : JSON.parse(storage()?.getItem(arriving) ?? "null");
    const file = isFile && !input ? scene.picture?.file : null;
    const isCarried =
      !!file && (await shelf((files) => files.put(file, "carried")).catch(() => false));
    storage()?.setItem(KEYS.switched, isCarried ? "file" : "link");
    const { view, scale, presenting } = storeOf()?.state ?? FIRST_STATE;
    const looks = viewFields({ view: view === "3d" ? view : "flat", scale, presenting });
    const fragment = writeLink({ ...looks, ...input, upload: !!file && !isCarried && "1" });
    location.assign(`?${new URLSearchParams({ model: menu.value })}#${fragment}`);
  });
}

/**
 * After a switch: gives the menu its focus back, and hands over the picture that came along.
 * @returns {Promise<Blob | null>}
 */
export async function arrive() {
  const how = storage()?.getItem(KEYS.switched);
  storage()?.removeItem(KEYS.switched);
  if (how) find("#model", HTMLElement).focus({ preventScroll: true, focusVisible: false });
  if (how !== "file") return null;
  const file = await shelf((files) => files.get("carried")).catch(() => null);
  await shelf((files) => files.clear()).catch(() => {});
  return file ?? null;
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
