// Reads calls as JSON, makes each with the client that it names, and prints what each client saw.
import { writeFile } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { format } from "node:util";
import * as aisdk from "./aisdk.mjs";
import * as official from "./official.mjs";

let snippets = 0;

async function snippet(call) {
  const file = new URL(`snippet${snippets++}.mjs`, import.meta.url);
  await writeFile(file, call.code);
  let text = "";
  console.log = (...values) => {
    text += `${format(...values)}\n`;
  };
  await import(file);
  return { text };
}

const ways = {
  "openai/chat/create": official.chatCreate,
  "openai/chat/iterate": official.chatIterate,
  "openai/chat/helper": official.chatHelper,
  "openai/responses/create": official.responsesCreate,
  "openai/responses/iterate": official.responsesIterate,
  "openai/responses/helper": official.responsesHelper,
  "aisdk/chat/create": aisdk.generate,
  "aisdk/chat/iterate": aisdk.stream,
  "aisdk/responses/create": aisdk.generate,
  "aisdk/responses/iterate": aisdk.stream,
  snippet,
};

const seen = [];
for (const call of await json(process.stdin)) {
  try {
    seen.push(await ways[call.way](call));
  } catch (error) {
    seen.push({ error: error.message ?? JSON.stringify(error), status: error.status ?? error.statusCode });
  }
}
process.stdout.write(JSON.stringify(seen));
