/** The browser's database, which all tabs share. docs/reference/formats.md lists its keys. */

/** It stays open, so a write starts before a tab can close. */
let connection: Promise<IDBDatabase> | null = null;

export function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function connect() {
  const request = indexedDB.open("convscope");
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  const database = await resultOf(request);
  database.onversionchange = () => database.close();
  return database;
}

/** A browser may have closed the connection, as when the user clears the site's data. */
async function begin() {
  try {
    if (connection) return (await connection).transaction("files", "readwrite");
  } catch {}
  connection = connect();
  return (await connection).transaction("files", "readwrite");
}

/**
 * All of `act` takes effect, or none of it. It rejects if the storage is refused or full.
 * @param act it may wait only for the store's requests
 */
export async function transact<T>(act: (store: IDBObjectStore) => Promise<T>): Promise<T> {
  const transaction = await begin();
  return new Promise((resolve, reject) => {
    transaction.onabort = () => reject(transaction.error);
    act(transaction.objectStore("files"))
      .then((result) => {
        transaction.oncomplete = () => resolve(result);
        transaction.commit();
      })
      .catch(() => transaction.abort())
      .catch(reject);
  });
}
