// Changes on their way to the server. Each is kept in IndexedDB until the server has answered it.
//
// Every person has their own database, which all their tabs share. Any tab sends all that it finds
// there, oldest first. The server answers a repeat as it did the first time, so no lock is needed.
//
// IndexedDB drops a write that is under way when its page closes. Until the write is done, a copy
// therefore lies in localStorage, which stores at once, and the next page to open takes it over.

import { RequestError, outboxName, request } from "./api.js";
import { ifAllowed } from "./storage.js";

const STORE = "entries";
const COPIES = `outbox-${outboxName}-`;
const BATCH = 100;
const LONGEST_WAIT = 8000;

/** An entry is { operation } and whatever its maker adds. One that was refused keeps the reason. */
export class Outbox {
  /** The RequestError that holds entries back, if any. */
  problem = null;
  refused = [];
  onAnswers = () => {};
  onStatus = () => {};
  #database;
  #copy = COPIES + newId(); // this tab's key in localStorage
  #waiting = new Map(); // by operation id, oldest first
  #answered = new Set();
  #failed = false; // the browser has refused to store something
  #sending = null;
  #wait = 0;
  #timer;

  static async open() {
    const outbox = new Outbox();
    outbox.#database = await openDatabase();
    await outbox.#read();
    outbox.#takeOverCopies();
    for (const name of ["online", "focus"]) addEventListener(name, () => outbox.flush());
    addEventListener("beforeunload", (event) => outbox.#failed && !outbox.isKept && event.preventDefault());
    return outbox;
  }

  get entries() {
    return [...this.#waiting.values()];
  }

  get size() {
    return this.#waiting.size;
  }

  /** Whether closing the tab now would lose nothing. */
  get isKept() {
    return this.entries.every((entry) => entry.order !== undefined);
  }

  add(entries) {
    this.#keep(entries);
    this.onStatus();
    // After a failure the timer tries again, and not every key.
    if (!this.problem) this.flush();
  }

  /** Send all that waits. Resolves when nothing does, or when sending has failed for now. */
  flush() {
    return (this.#sending ??= this.#sendAll());
  }

  async discard(entry) {
    this.refused = this.refused.filter((each) => each !== entry);
    await this.#transact("readwrite", (store) => (entry.order === undefined ? [] : [store.delete(entry.order)]));
    this.onStatus();
  }

  #keep(entries) {
    for (const entry of entries) this.#waiting.set(entry.operation.id, entry);
    this.#copyUnkept();
    this.#transact("readwrite", (store) => entries.map((entry) => store.add(entry))).then((orders) => {
      for (const [at, order] of orders.entries()) entries[at].order = order;
      this.#copyUnkept();
    });
  }

  #copyUnkept() {
    const unkept = this.entries.filter((entry) => entry.order === undefined);
    ifAllowed(() => (unkept.length ? localStorage.setItem(this.#copy, JSON.stringify(unkept)) : localStorage.removeItem(this.#copy)));
  }

  #takeOverCopies() {
    ifAllowed(() => {
      for (const [key, copy] of Object.entries(localStorage).filter(([each]) => each.startsWith(COPIES))) {
        this.#keep(JSON.parse(copy).filter(({ operation: { id } }) => !this.#waiting.has(id) && !this.#answered.has(id)));
        localStorage.removeItem(key);
      }
    });
  }

  async #sendAll() {
    clearTimeout(this.#timer);
    try {
      do {
        const batch = (await this.#read()).slice(0, BATCH);
        if (batch.length) await this.#send(batch);
        this.problem = null;
        this.#wait = 0;
      } while (this.size);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.problem = error;
      this.#wait = Math.min(this.#wait * 2 || 500, LONGEST_WAIT);
      this.#timer = setTimeout(() => this.flush(), this.#wait);
    } finally {
      this.#sending = null;
      this.onStatus();
    }
  }

  async #send(batch) {
    const { results } = await request("labels", { operations: batch.map((entry) => entry.operation) });
    if (!batch.every((entry, at) => results?.[at]?.id === entry.operation.id)) {
      throw new RequestError("server", "The server is not answering properly.");
    }
    for (const [at, entry] of batch.entries()) {
      if (results[at].status === "refused") entry.refused = results[at].reason;
    }
    const kept = batch.filter((entry) => entry.order !== undefined);
    await this.#transact("readwrite", (store) => kept.map((entry) => (entry.refused ? store.put(entry) : store.delete(entry.order))));
    for (const entry of batch) {
      this.#waiting.delete(entry.operation.id);
      this.#answered.add(entry.operation.id);
      if (entry.refused) this.refused.push(entry);
    }
    this.#copyUnkept();
    this.onAnswers(batch.map((entry, at) => [entry, results[at]]));
  }

  /** What waits, in the order in which it was made, whichever tab made it. */
  async #read() {
    const known = this.entries;
    const [stored = []] = await this.#transact("readonly", (store) => [store.getAll()]);
    const all = new Map(known.map((entry) => [entry.operation.id, entry]));
    for (const entry of stored) {
      const { id } = entry.operation;
      if (all.has(id) || this.#waiting.has(id) || this.#answered.has(id)) continue;
      if (entry.refused) {
        this.refused.push(entry);
        this.#answered.add(id);
      } else {
        all.set(id, entry);
        this.#waiting.set(id, entry);
      }
    }
    const sorted = [...all.values()];
    return sorted.every((entry) => entry.order !== undefined) ? sorted.sort((a, b) => a.order - b.order) : sorted;
  }

  /** The results of the requests that `work` makes, or none when the browser will not store. */
  #transact(mode, work) {
    return new Promise((resolve) => {
      const fail = () => {
        this.#failed = true;
        resolve([]);
      };
      try {
        const transaction = this.#database.transaction(STORE, mode, { durability: "strict" });
        const requests = work(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(requests.map((each) => each.result));
        transaction.onabort = fail;
        transaction.commit();
      } catch {
        fail();
      }
    });
  }
}

function openDatabase() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(`annotator-${outboxName}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE, { keyPath: "order", autoIncrement: true });
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = reject;
  }).catch(() => null);
}

/** `crypto.randomUUID` does not exist on plain HTTP. */
export function newId() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((each) => each.toString(36)).join("-");
}
