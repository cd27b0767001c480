"""The official client, on both routes."""

from collections.abc import Iterable
from typing import Any

from calls import MODEL, PARAMETERS, TOOL, Call, Seen
from openai import OpenAI
from openai.types.chat import ChatCompletion
from openai.types.responses import Response


def client(call: Call) -> OpenAI:
    return OpenAI(base_url=call.base_url, api_key="unused", max_retries=0)


def chat_request(call: Call) -> dict[str, Any]:
    request: dict[str, Any] = {"model": MODEL, "messages": [{"role": "user", "content": call.question}]}
    if call.tool:
        request["tools"] = [{"type": "function", "function": {"name": TOOL, "parameters": PARAMETERS}}]
    return request


def read_completion(completion: ChatCompletion, result: object) -> Seen:
    choice = completion.choices[0]
    calls = [call.function for call in choice.message.tool_calls or [] if call.type == "function"]
    return Seen(
        text=choice.message.content or "",
        finish=choice.finish_reason,
        result=result,
        tool="".join(call.name + call.arguments for call in calls),
        urls=[note.url_citation.url for note in choice.message.annotations or []],
    )


def chat_create(call: Call) -> Seen:
    completion = client(call).chat.completions.create(**chat_request(call))
    return read_completion(completion, completion.to_dict().get("plumbline"))


def chat_iterate(call: Call) -> Seen:
    seen = Seen()
    for chunk in client(call).chat.completions.create(**chat_request(call), stream=True):
        seen.result = chunk.to_dict().get("plumbline", seen.result)
        for choice in chunk.choices:
            seen.deltas += choice.delta.content or ""
            seen.finish = choice.finish_reason or seen.finish
            seen.urls += [note["url_citation"]["url"] for note in choice.delta.to_dict().get("annotations", [])]
            for part in choice.delta.tool_calls or []:
                seen.tool += (part.function.name or "") + (part.function.arguments or "")
    seen.text = seen.deltas
    return seen


def chat_helper(call: Call) -> Seen:
    with client(call).chat.completions.stream(**chat_request(call)) as stream:
        deltas = "".join(event.delta for event in stream if event.type == "content.delta")
        # get_final_completion raises on content_filter.
        completion = stream.current_completion_snapshot
    seen = read_completion(completion, completion.choices[0].message.to_dict().get("plumbline"))
    seen.deltas = deltas
    return seen


def responses_request(call: Call) -> dict[str, Any]:
    request: dict[str, Any] = {"model": MODEL, "input": call.question}
    if call.tool:
        request["tools"] = [{"type": "function", "name": TOOL, "parameters": PARAMETERS}]
    return request


def read_response(response: Response) -> Seen:
    parts = [part for item in response.output if item.type == "message" for part in item.content]
    notes = [note for part in parts if part.type == "output_text" for note in part.annotations]
    return Seen(
        text=response.output_text,
        finish=response.incomplete_details.reason if response.incomplete_details else response.status,
        result=(response.model_extra or {}).get("plumbline"),
        tool="".join(item.name + item.arguments for item in response.output if item.type == "function_call"),
        urls=[note.url for note in notes if note.type == "url_citation"],
    )


def read_events(stream: Iterable[Any]) -> Seen:
    events = list(stream)
    last = events[-1]
    seen = Seen(error=last.message) if last.type == "error" else read_response(last.response)
    seen.deltas = "".join(event.delta for event in events if event.type == "response.output_text.delta")
    seen.events = [(event.sequence_number, event.type) for event in events]
    return seen


def responses_create(call: Call) -> Seen:
    return read_response(client(call).responses.create(**responses_request(call)))


def responses_iterate(call: Call) -> Seen:
    return read_events(client(call).responses.create(**responses_request(call), stream=True))


def responses_helper(call: Call) -> Seen:
    with client(call).responses.stream(**responses_request(call)) as stream:
        seen = read_events(stream)
        # get_final_response raises unless the response completed.
        if seen.finish == "completed":
            final = read_response(stream.get_final_response())
            seen.text, seen.result = final.text, final.result
    return seen
