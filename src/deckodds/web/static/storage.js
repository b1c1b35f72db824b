// What the browser keeps: each piece of work as {id, tab, time, form}, and a few short texts.
import { tell } from "./notice.js";

const MOST_RECORDS = 100;

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function open() {
  const request = indexedDB.open("deckodds", 1);
  request.onupgradeneeded = () => request.result.createObjectStore("work", { keyPath: "id" });
  return done(request);
}

const database = await open().catch(() => null);
let hasWarned = false;

function warn() {
  if (!hasWarned) tell("This browser is not keeping your work. Use Share, and keep the link.");
  hasWarned = true;
}

function change(action) {
  try {
    const transaction = database.transaction("work", "readwrite");
    transaction.onabort = warn;
    action(transaction.objectStore("work"));
    transaction.commit(); // At once, since the tab may close.
  } catch {
    warn();
  }
}

export const keep = (record) => change((store) => store.put(record));
export const forget = (id) => change((store) => store.delete(id));

// The newest first.
export async function records() {
  const all = database ? await done(database.transaction("work").objectStore("work").getAll()).catch(() => []) : [];
  all.sort((a, b) => b.time - a.time);
  all.splice(MOST_RECORDS).forEach(({ id }) => forget(id));
  return all;
}

// Reads a short text, or with a value writes it. A browser may refuse either.
export function note(storage, key, value) {
  try {
    return value === undefined
      ? window[storage].getItem(`deckodds.${key}`)
      : window[storage].setItem(`deckodds.${key}`, value);
  } catch {
    return null;
  }
}
