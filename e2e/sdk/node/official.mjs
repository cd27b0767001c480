// The official client, on both routes.
import OpenAI from "openai";
import { model, tool } from "./calls.mjs";

const client = (call) => new OpenAI({ baseURL: call.base_url, apiKey: "unused", maxRetries: 0 });

const chatRequest = (call) => ({
  model,
  messages: [{ role: "user", content: call.question }],
  tools: call.tool ? [{ type: "function", function: tool }] : undefined,
});

const responsesRequest = (call) => ({
  model,
  input: call.question,
  tools: call.tool ? [{ type: "function", ...tool }] : undefined,
});

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

const readMessages = (messages) => ({
  text: messages.map((message) => message.content ?? "").join(""),
  urls: messages.flatMap((message) => message.annotations ?? []).map((note) => note.url_citation.url),
  tool: messages
    .flatMap((message) => message.tool_calls ?? [])
    .map((call) => (call.function.name ?? "") + call.function.arguments)
    .join(""),
});

const readCompletion = ({ choices: [choice], plumbline }) => ({
  ...readMessages([choice.message]),
  finish: choice.finish_reason,
  result: plumbline,
});

function readChunks(chunks) {
  const choices = chunks.flatMap((chunk) => chunk.choices);
  const seen = readMessages(choices.map((choice) => choice.delta));
  const result = chunks.find((chunk) => chunk.plumbline)?.plumbline;
  return { ...seen, deltas: seen.text, finish: choices.at(-1).finish_reason, result };
}

export const chatCreate = async (call) => readCompletion(await client(call).chat.completions.create(chatRequest(call)));

export const chatIterate = async (call) =>
  readChunks(await collect(await client(call).chat.completions.create({ ...chatRequest(call), stream: true })));

export async function chatHelper(call) {
  const stream = client(call).chat.completions.stream(chatRequest(call));
  const { deltas } = readChunks(await collect(stream));
  return { ...readCompletion(await stream.finalChatCompletion()), deltas };
}

function readResponse(response) {
  const parts = response.output.filter((item) => item.type === "message").flatMap((item) => item.content);
  const calls = response.output.filter((item) => item.type === "function_call");
  return {
    text: parts.map((part) => part.text).join(""),
    finish: response.incomplete_details?.reason ?? response.status,
    result: response.plumbline,
    tool: calls.map((call) => call.name + call.arguments).join(""),
    urls: parts.flatMap((part) => part.annotations).map((note) => note.url),
  };
}

function readEvents(events) {
  const last = events.at(-1);
  if (last.type === "error") return { error: last.message };
  return {
    ...readResponse(last.response),
    deltas: events.map((event) => (event.type === "response.output_text.delta" ? event.delta : "")).join(""),
    events: events.map((event) => [event.sequence_number, event.type]),
  };
}

export const responsesCreate = async (call) =>
  readResponse(await client(call).responses.create(responsesRequest(call)));

export const responsesIterate = async (call) =>
  readEvents(await collect(await client(call).responses.create({ ...responsesRequest(call), stream: true })));

export async function responsesHelper(call) {
  const stream = client(call).responses.stream(responsesRequest(call));
  const seen = readEvents(await collect(stream));
  return seen.error ? seen : { ...seen, ...readResponse(await stream.finalResponse()) };
}
