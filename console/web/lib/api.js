/** @import { Answer } from "./types.d.ts" */

const keyName = "plumbline-admin-key";

/** The admin key, kept until the tab closes. */
export const adminKey = {
  get: () => sessionStorage.getItem(keyName),
  set: (/** @type {string} */ key) => sessionStorage.setItem(keyName, key),
  forget: () => sessionStorage.removeItem(keyName),
};

/**
 * Calls the admin API, and throws its error's message. A 401 also fires "unauthorized" on the window.
 * @param {string} method @param {string} path @param {unknown} [body]
 */
export async function request(method, path, body) {
  const headers = new Headers(body ? { "Content-Type": "application/json" } : {});
  const key = adminKey.get();
  // A header holds bytes, and the server compares UTF-8.
  if (key) headers.set("Authorization", `Bearer ${String.fromCharCode(...new TextEncoder().encode(key))}`);
  const reply = await fetch(`/admin/${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("Plumbline cannot be reached. Is the server running?");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) window.dispatchEvent(new Event("unauthorized"));
  const problem = await reply.json().catch(() => null);
  throw new Error(problem?.error?.message ?? `The server answered ${reply.status}.`);
}

/** @template T @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<T>} */
export const send = async (method, path, body) => (await request(method, path, body)).json();

/** @template T @param {string} path @returns {Promise<T>} */
export const get = (path) => send("GET", path);

/** Builds a query from the parameters that have a value. @param {Record<string, string>} parameters */
export const query = (parameters) => new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));

/**
 * Asks an agent, and passes on each piece of the answer as it comes.
 * @param {string} agent @param {string} question @param {(text: string) => void} onDelta
 * @returns {Promise<Answer>}
 */
export async function ask(agent, question, onDelta) {
  let event = "";
  for await (const line of lines(await request("POST", "playground/ask", { agent, question }))) {
    if (line.startsWith("event:")) event = line.slice("event:".length).trim();
    if (!line.startsWith("data:")) continue;
    const data = JSON.parse(line.slice("data:".length));
    if (event === "delta") onDelta(data.text);
    if (event === "error") throw new Error(data.error.message);
    if (event === "result") return data;
  }
  throw new Error("The answer broke off before its result.");
}

/** @param {Response} reply */
async function* lines(reply) {
  const reader = reply.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (reader) {
    const { value, done } = await reader.read();
    if (done) return;
    const pieces = value.split("\n");
    pieces[0] = rest + pieces[0];
    rest = pieces.pop() ?? "";
    yield* pieces;
  }
}
