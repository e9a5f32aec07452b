// The native API.

import { lang, t } from "./language.js";
import { authorization, signOut } from "./session.js";

class ApiError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

const unreachable = () => new ApiError({ code: "unreachable", message: t("unreachable") });

// The server then words its errors for someone who has no terminal.
const pageHeaders = (secret) => ({ "Accept-Language": lang, "X-Renvoi-Client": "page", ...authorization(secret) });

const address = (path) => `/api/${path}`;

async function send(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return reply(address(path), { method, headers, signal, body: JSON.stringify(body) });
}

async function reply(url, options) {
  const headers = { ...options.headers, ...pageHeaders() };
  const response = await fetch(url, { ...options, headers }).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  throw refusal(await response.json().catch(() => null));
}

/** The error in a reply. If the token no longer holds, the user is signed out. */
function refusal(body) {
  if (body?.error?.code === "bad_token") signOut();
  return body?.error ? new ApiError(body.error) : unreachable();
}

/** Rejects unless the server takes this token. */
export async function checkToken(secret) {
  // `fetch` would throw on a character that a header cannot hold.
  if (!/^[ -~]+$/.test(secret)) throw new ApiError({ code: "bad_token" });
  const response = await fetch(address("status"), { headers: pageHeaders(secret) }).catch(() => Promise.reject(unreachable()));
  if (response.ok) return;
  const body = await response.json().catch(() => null);
  throw body?.error ? new ApiError(body.error) : unreachable();
}

/** Let the browser follow a link to this path, which it does without the token. */
export const requestPass = (path) => call("POST", "passes", { path });

export async function call(method, path, body, signal) {
  const response = await send(method, path, body, signal);
  return response.status === 204 ? null : response.json().catch(() => Promise.reject(unreachable()));
}

/** The events of a turn, up to its answer. The signal ends the listening, and never the request. */
export async function turnEvents(method, path, body, signal) {
  const response = await send(method, path, body);
  return eventsIn(response.body.pipeThrough(new TextDecoderStream(), { signal }).getReader());
}

async function* eventsIn(reader) {
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(() => ({ done: true }));
    if (done) throw unreachable();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines.filter((line) => line.startsWith("data: "))) {
      const event = JSON.parse(line.slice("data: ".length));
      if (event.error) throw refusal(event);
      yield event;
      if (event.kind === "answer") return;
    }
  }
}

export async function transcribe(wav, thread) {
  const body = new FormData();
  body.set("file", wav, "question.wav");
  if (thread) body.set("thread", thread);
  const response = await reply(address("../v1/audio/transcriptions"), { method: "POST", body });
  return (await response.json()).text;
}

export async function speech(utterance, signal) {
  const body = { input: utterance.text, voice: utterance.lang, response_format: "wav" };
  return (await send("POST", "../v1/audio/speech", body, signal)).arrayBuffer();
}

/** `fetch` cannot tell how much of a file has been sent. A refusal may say how many seconds to `wait`. */
export function upload({ file, folder }, ifExists, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address(`documents?${new URLSearchParams({ name: file.name, folder, if_exists: ifExists })}`));
    for (const [name, value] of Object.entries(pageHeaders())) request.setRequestHeader(name, value);
    signal.onabort = () => request.abort();
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () => {
      if (request.status === 200) return resolve(request.response);
      reject(Object.assign(refusal(request.response), { wait: Number(request.getResponseHeader("Retry-After")) }));
    };
    if (signal.aborted) reject(signal.reason);
    else request.send(file);
  });
}
