// Recordings that the server has not confirmed. They stay in the browser's storage, and are sent again.

import { Refusal, randomId, request } from "./api.js";
import { setStatus, sleep } from "./dom.js";
import { words } from "./words.js";

/**
 * @typedef {object} Letter
 * @property {string} id
 * @property {number} order
 * @property {number} progress How far it takes its step.
 * @property {{session: number, step: string, text?: string, content: object}} recording
 */

export class Outbox {
  /** @type {Map<string, Letter>} Also those that the storage had no room for. */
  #letters = new Map();
  /** @type {Promise<void> | null} */
  #sending = null;
  #order = 0;
  #token;
  #prefix;
  #onUnknown;

  /**
   * @param {string} token
   * @param {() => void} onUnknown Called when the server no longer knows the participant.
   */
  constructor(token, onUnknown) {
    this.#token = token;
    this.#onUnknown = onUnknown;
    // Enough of the token to tell two people on one browser apart, and too little to act as either.
    this.#prefix = `kinesig.outbox.${token.slice(0, 8)}.`;
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix))) {
      /** @type {Letter} */
      const letter = JSON.parse(localStorage[key]);
      this.#letters.set(letter.id, letter);
      this.#order = Math.max(this.#order, letter.order);
    }
    window.addEventListener("beforeunload", (event) => {
      const isSafe = (/** @type {string} */ id) => this.#prefix + id in localStorage;
      if (![...this.#letters.keys()].every(isSafe)) event.preventDefault();
    });
  }

  /** In the order in which they were recorded. */
  get letters() {
    return [...this.#letters.values()].sort((a, b) => a.order - b.order);
  }

  /**
   * @param {Letter["recording"]} recording
   * @param {number} progress
   */
  add(recording, progress) {
    const letter = { id: randomId(), order: ++this.#order, progress, recording };
    this.#letters.set(letter.id, letter);
    try {
      localStorage.setItem(this.#prefix + letter.id, JSON.stringify(letter));
    } catch {
      // It is still in memory, and leaving the page now asks first.
    }
    void this.empty();
  }

  /** Sends all, and resolves when the server has confirmed them. */
  async empty() {
    while (this.#letters.size > 0) {
      await (this.#sending ??= this.#send().finally(() => (this.#sending = null)));
    }
  }

  discard() {
    for (const id of this.#letters.keys()) this.#remove(id);
    setStatus();
  }

  /** @param {string} id */
  #remove(id) {
    this.#letters.delete(id);
    localStorage.removeItem(this.#prefix + id);
  }

  /** Tries each letter once. One that is refused for good must not hold the others up. */
  async #send() {
    let trouble = "";
    for (const { id, recording } of this.letters) {
      // A session ends only when all of it is stored.
      if (trouble && "end" in recording.content) break;
      try {
        await request("PUT", `recordings/${id}`, this.#token, recording);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (error.status === 401) return this.#onUnknown();
        // It was typed for the account of someone who has withdrawn.
        if (error.status !== 410) {
          trouble = error.status === 0 ? words.offline : `${words.notStored} (${error.message})`;
          if ([400, 409, 413].includes(error.status)) continue;
          break;
        }
      }
      this.#remove(id);
    }
    setStatus(trouble);
    if (trouble) await sleep(1000 + 2000 * Math.random());
  }
}
