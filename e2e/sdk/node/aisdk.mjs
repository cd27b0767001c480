// The AI SDK, whose OpenAI provider uses the Responses route unless told otherwise.
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, jsonSchema, streamText } from "ai";
import { model, tool } from "./calls.mjs";

function request(call) {
  const openai = createOpenAI({ baseURL: call.base_url, apiKey: "unused" });
  return {
    model: call.way.includes("/chat/") ? openai.chat(model) : openai(model),
    prompt: call.question,
    tools: call.tool ? { [tool.name]: { inputSchema: jsonSchema(tool.parameters) } } : undefined,
    maxRetries: 0,
  };
}

const read = async (answer) => ({
  text: await answer.text,
  finish: await answer.finishReason,
  tool: (await answer.toolCalls).map((call) => call.toolName + JSON.stringify(call.input)).join(""),
  urls: (await answer.sources).map((source) => source.url),
});

export async function generate(call) {
  const answer = await generateText(request(call));
  return { ...(await read(answer)), result: answer.response.body.plumbline };
}

export async function stream(call) {
  const answer = streamText({ ...request(call), includeRawChunks: true, onError() {} });
  let deltas = "";
  let result;
  for await (const part of answer.fullStream) {
    if (part.type === "error") throw part.error;
    if (part.type === "text-delta") deltas += part.text;
    if (part.type === "raw") result ??= (part.rawValue.response ?? part.rawValue).plumbline;
  }
  return { ...(await read(answer)), deltas, result };
}
