// Runs in a stand-in page of the site, among no scripts of its own.
import { decode, encode, isPlain } from './values.js';

/**
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} Path
 * @typedef {Path & {name: string, multiEntry: boolean, unique: boolean}} Index
 * @typedef {Path & {name: string, autoIncrement: boolean, records: Record<string, any>[], indexes: Index[]}} Store
 * @typedef {{name: string, version: number, stores: Store[]}} Database
 */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = request =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {string | string[] | null} path @returns {Path} */
const pathFields = path => (Array.isArray(path) ? { keyPathArray: path } : { keyPath: path ?? undefined });

/** @param {string} name @param {unknown} value */
const field = (name, value) => (isPlain(value) ? { [name]: value } : { [`${name}Encoded`]: encode(value) });

/** @param {Record<string, any>} record @param {string} name */
const fieldIn = (record, name) => (`${name}Encoded` in record ? decode(record[`${name}Encoded`]) : record[name]);

/** Gives the databases that can be saved whole, and says why each other one cannot. @param {number} room in bytes, roughly */
export async function save(room) {
  const [databases, omitted] = [/** @type {Database[]} */ ([]), /** @type {string[]} */ ([])];
  for (const { name = '' } of await indexedDB.databases()) {
    const budget = { room };
    try {
      databases.push(await read(name, budget));
      room = budget.room;
    } catch (error) {
      omitted.push(`${JSON.stringify(name)} (${/** @type {Error} */ (error).message})`);
    }
  }
  return { databases, omitted };
}

/** @param {string} name @param {{room: number}} budget @returns {Promise<Database>} */
async function read(name, budget) {
  const database = await resultOf(indexedDB.open(name));
  try {
    const names = [...database.objectStoreNames];
    const transaction = names.length ? database.transaction(names) : undefined;
    const stores = [];
    if (transaction) for (const store of names) stores.push(await readStore(transaction.objectStore(store), budget));
    return { name, version: database.version, stores };
  } finally {
    database.close();
  }
}

/** @param {IDBObjectStore} store @param {{room: number}} budget @returns {Promise<Store>} */
async function readStore(store, budget) {
  const [records, request] = [/** @type {Store['records']} */ ([]), store.openCursor()];
  for (let cursor = await resultOf(request); cursor; cursor = await resultOf(request)) {
    const record = { ...(store.keyPath === null && field('key', cursor.key)), ...field('value', cursor.value) };
    budget.room -= JSON.stringify(record).length;
    if (budget.room < 0) throw new Error('it is too large');
    records.push(record);
    cursor.continue();
  }
  const indexes = Array.from(store.indexNames, name => {
    const { keyPath, multiEntry, unique } = store.index(name);
    return { name, ...pathFields(keyPath), multiEntry, unique };
  });
  return { name: store.name, autoIncrement: store.autoIncrement, ...pathFields(store.keyPath), records, indexes };
}

/** Replaces each database in one transaction, so that a failure leaves it as it was. @param {Database[]} databases */
export async function restore(databases) {
  const present = await indexedDB.databases();
  for (const saved of databases) {
    try {
      const version = present.find(({ name }) => name === saved.name)?.version ?? 0;
      if (version > saved.version) throw new Error(`the site has moved on to version ${version}; take it out of the file`);
      await (version === saved.version ? refill(saved) : rebuild(saved));
    } catch (error) {
      throw new Error(`the database ${JSON.stringify(saved.name)} was left as it was: ${/** @type {Error} */ (error).message}`);
    }
  }
}

/** @param {IDBTransaction} transaction @param {() => void} change @returns {Promise<unknown>} */
const wholly = (transaction, change) =>
  new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
    try {
      change();
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });

/** @param {IDBObjectStore} store @param {Store} saved */
function fill(store, { records = [] }) {
  for (const record of records) store.add(fieldIn(record, 'value'), fieldIn(record, 'key'));
}

/** This needs no other tab to let go of the database. @param {Database} saved */
async function refill({ name, stores }) {
  const database = await resultOf(indexedDB.open(name));
  try {
    const names = [...database.objectStoreNames];
    if (!names.length && !stores.length) return;
    const transaction = database.transaction(names, 'readwrite');
    await wholly(transaction, () => {
      for (const store of names) transaction.objectStore(store).clear();
      for (const store of stores) fill(transaction.objectStore(store.name), store);
    });
  } finally {
    database.close();
  }
}

/** @param {Database} saved @returns {Promise<unknown>} */
const rebuild = ({ name, version, stores }) =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open(name, version);
    let blocked = false;
    request.onblocked = () => {
      blocked = true;
      reject(new Error("another tab has an older version open; close the site's tabs first"));
    };
    request.onerror = () => reject(request.error);
    request.onsuccess = () => resolve(request.result.close());
    request.onupgradeneeded = () => {
      const [database, transaction] = [request.result, /** @type {IDBTransaction} */ (request.transaction)];
      if (blocked) return transaction.abort();
      wholly(transaction, () => {
        for (const old of [...database.objectStoreNames]) database.deleteObjectStore(old);
        for (const saved of stores) fill(create(database, saved), saved);
      }).catch(reject);
    };
  });

/** @param {IDBDatabase} database @param {Store} saved */
function create(database, { name, keyPath, keyPathArray, autoIncrement, indexes = [] }) {
  const store = database.createObjectStore(name, { keyPath: keyPathArray ?? keyPath, autoIncrement });
  for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  return store;
}
