// A turn as this tab follows it. It belongs to the server, and goes on when nobody listens.

import { call, turnEvents } from "./api.js";
import { toast } from "./dialogs.js";
import { tab } from "./memory.js";
import { narrator } from "./speaker.js";
import { changed, limitsOf, mayDownload } from "./state.js";

// A turn that waits in the server's queue is listed before its first event comes.
const QUEUED_MS = 700;

export function newTurnId() {
  // `randomUUID` is missing from a page that is not served securely.
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(16).padStart(8, "0")).join("");
}

const keyOf = (request) => `asked:${request.thread ?? request.id}`;

/** The tab keeps a question until its answer comes, in case the server never gets it or loses it. */
export const keepQuestion = (request, isSent = false) => tab.set(keyOf(request), { request, isSent });
export const keptQuestion = (key) => tab.get(`asked:${key}`);
export const dropQuestion = (request) => tab.set(keyOf(request), null);

/** Stop a turn that is not stored, and take it off the list. */
export async function forgetTurn(request) {
  dropQuestion(request);
  await call("DELETE", `turns/${request.id}`).catch(() => {});
  changed("threads");
}

/** The request of a turn that the server describes. */
export function requestOf({ request: { within, folder, ...request }, selection }) {
  return { ...request, selection };
}

/** Its events are the server's, and last of all `stopped` or `failed` if there is no answer. */
export class Run {
  #isStopping = false;

  /** Unless `isNew`, the server already has the turn. */
  constructor(request, { isNew }) {
    Object.assign(this, { request, isNew });
  }

  /** Give each event to the listener, until the signal aborts. */
  listen(signal, listener) {
    const narrate = this.isNew ? narrator() : () => {};
    const tell = (event) => {
      if (signal.aborted) return;
      narrate(event);
      listener(event);
    };
    return mayDownload(async () => {
      try {
        for await (const event of await this.#open(signal)) {
          if (event.kind === "answer") dropQuestion(this.request);
          tell(event);
        }
      } catch ({ code, message }) {
        tell(code === "stopped" ? { kind: "stopped" } : { kind: "failed", code, message });
      }
      changed("threads");
    });
  }

  /** The events then end with `stopped`, or with the answer if it was already being stored. */
  async stop() {
    this.#isStopping = true;
    try {
      await call("POST", `turns/${this.request.id}/stop`);
    } catch (error) {
      if (error.code !== "turn_not_found") toast(error.message);
    }
  }

  async #open(signal) {
    const { selection, ...request } = this.request;
    if (!this.isNew) return turnEvents("GET", `turns/${request.id}/events`, undefined, signal);
    keepQuestion(this.request);
    const queued = setTimeout(() => changed("threads"), QUEUED_MS);
    try {
      const events = await turnEvents("POST", "ask", { ...request, ...limitsOf(selection) }, signal);
      keepQuestion(this.request, true);
      changed("threads");
      // Stop may have been pressed before the question got there.
      if (this.#isStopping) this.stop();
      return events;
    } catch (error) {
      // A reload looks like a lost connection.
      if (error.code !== "unreachable") keepQuestion(this.request, true);
      throw error;
    } finally {
      clearTimeout(queued);
    }
  }
}
