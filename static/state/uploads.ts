/** Files that are too large for the tab's storage: uploads, and the network for Explore. */

import { resultOf, transact } from "./database.ts";
import { displayIs } from "./switches.ts";
import { save, saved } from "./work.ts";

const VERSION = 1;
/** A tab cannot be asked whether it has closed, so its files are dropped after this long. */
const FILE_LIFE_MS = 12 * 3600 * 1000;

/** This page's own, in case the browser refuses to store them. */
const files: Map<string, Blob> = new Map();

const timedId = () => `${Date.now()} ${Math.random()}`;

/**
 * A private window of Safari stores no Blob, so the bytes are stored.
 * @returns false if the browser refuses
 */
async function write(file: Blob, keys: string[]): Promise<boolean> {
  const record = { version: VERSION, type: file.type, bytes: await file.arrayBuffer() };
  return transact(async (store) => {
    for (const key of keys) store.put(record, key);
    return true;
  }).catch(() => false);
}

async function read(key: string): Promise<Blob | undefined> {
  const record = await transact((store) => resultOf(store.get(key))).catch(() => undefined);
  if (record instanceof Blob) return record; // As 0.2.0 stored it.
  return record?.version === VERSION ? new Blob([record.bytes], { type: record.type }) : undefined;
}

const drop = (keys: string | IDBKeyRange) =>
  transact(async (store) => store.delete(keys)).catch(() => {});

/** @returns its id, which starts with the time */
export async function saveFile(file: Blob): Promise<string> {
  const id = timedId();
  files.set(id, file);
  await write(file, [id]);
  return id;
}

export const savedFile = async (id: string) => files.get(id) ?? read(id);

export const dropOldFiles = () => drop(IDBKeyRange.upperBound(String(Date.now() - FILE_LIFE_MS)));

/**
 * Each tab has its own copy of such a file. The latest outlives the tab, and a new tab starts from it.
 * @param name it starts with a letter, and so is never dropped as old
 * @returns false if the browser refuses to store it
 */
export async function keepFile(name: string, file: Blob): Promise<boolean> {
  if (displayIs("embedded")) return true; // A frame shows only what its link says.
  const old = saved(`kept ${name}`);
  const id = timedId();
  const isKept = await write(file, [id, name]);
  if (isKept && save(`kept ${name}`, id) && old) await drop(old);
  return isKept;
}

export async function keptFile(name: string): Promise<Blob | undefined> {
  const own = saved(`kept ${name}`);
  return (own && (await read(own))) || read(name);
}
