// What a tab keeps through a reload, or a restart of the server. A browser may refuse storage, and then it lasts only through a restart.

/** @import { Memory, NamedFile } from "./protocol.js" */
/** @import { Stance } from "./render/camera.js" */

const KEY = "scree-session";
/** How long the dropped files of a tab that has been closed may stay. */
const KEPT_MILLISECONDS = 24 * 3600 * 1000;

/**
 * @typedef {object} Session
 * @property {string} id of the tab
 * @property {Record<string, Memory | undefined>} memories by the key of an entry
 * @property {{ key: string, stance: Stance, tool: string }} [last] what was being shown
 */

/** @type {Session} */
export const session = { id: `${Date.now()}-${Math.random()}`, memories: {} };

try {
  Object.assign(session, JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));
} catch {
  // It starts afresh.
}

export function saveSession() {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(session));
  } catch {
    // It stays in memory.
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Opens the store of each tab's dropped files, and clears out the old. */
async function drops() {
  const opening = indexedDB.open("scree", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("drops").createIndex("time", "time");
  const database = await outcome(opening);
  const store = database.transaction("drops", "readwrite").objectStore("drops");
  database.close();
  const old = await outcome(store.index("time").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEPT_MILLISECONDS)));
  for (const key of old) store.delete(key);
  return store;
}

/** @param {NamedFile[]} files */
export async function keepFiles(files) {
  await drops().then((store) => outcome(store.put({ time: Date.now(), files }, session.id))).catch(() => {});
}

/** @returns {Promise<NamedFile[]>} */
export async function keptFiles() {
  const kept = await drops().then((store) => outcome(store.get(session.id))).catch(() => undefined);
  return kept?.files ?? [];
}
