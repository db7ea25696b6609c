/** Files that are too large for the tab's storage: uploads, and the network for Explore. */

import { resultOf, transact } from "./database.js";
import { displayIs } from "./switches.js";
import { save, saved } from "./work.js";

const VERSION = 1;
/** A tab cannot be asked whether it has closed, so its files are dropped after this long. */
const FILE_LIFE_MS = 12 * 3600 * 1000;

/** @type {Map<string, Blob>} this page's own, in case the browser refuses to store them */
const files = new Map();

const timedId = () => `${Date.now()} ${Math.random()}`;

/**
 * A private window of Safari stores no Blob, so the bytes are stored.
 * @param {Blob} file
 * @param {string[]} keys
 * @returns {Promise<boolean>} false if the browser refuses
 */
async function write(file, keys) {
  const record = { version: VERSION, type: file.type, bytes: await file.arrayBuffer() };
  return transact(async (store) => {
    for (const key of keys) store.put(record, key);
    return true;
  }).catch(() => false);
}

/**
 * @param {string} key
 * @returns {Promise<Blob | undefined>}
 */
async function read(key) {
  const record = await transact((store) => resultOf(store.get(key))).catch(() => undefined);
  if (record instanceof Blob) return record; // As 0.2.0 stored it.
  return record?.version === VERSION ? new Blob([record.bytes], { type: record.type }) : undefined;
}

/** @param {string | IDBKeyRange} keys */
const drop = (keys) => transact(async (store) => store.delete(keys)).catch(() => {});

/**
 * @param {Blob} file
 * @returns {Promise<string>} its id, which starts with the time
 */
export async function saveFile(file) {
  const id = timedId();
  files.set(id, file);
  await write(file, [id]);
  return id;
}

/** @param {string} id */
export const savedFile = async (id) => files.get(id) ?? read(id);

export const dropOldFiles = () => drop(IDBKeyRange.upperBound(String(Date.now() - FILE_LIFE_MS)));

/**
 * Each tab has its own copy of such a file. The latest outlives the tab, and a new tab starts from it.
 * @param {string} name it starts with a letter, and so is never dropped as old
 * @param {Blob} file
 * @returns {Promise<boolean>} false if the browser refuses to store it
 */
export async function keepFile(name, file) {
  if (displayIs("embedded")) return true; // A frame shows only what its link says.
  const old = saved(`kept ${name}`);
  const id = timedId();
  const isKept = await write(file, [id, name]);
  if (isKept && save(`kept ${name}`, id) && old) await drop(old);
  return isKept;
}

/**
 * @param {string} name
 * @returns {Promise<Blob | undefined>}
 */
export async function keptFile(name) {
  const own = saved(`kept ${name}`);
  return (own && (await read(own))) || read(name);
}
