"""Apps that do their own retrieval, and put the passages in the prompt."""

import json
from typing import Any
from urllib.request import urlopen

from calls import MODEL, PARAMETERS, TOOL, Call, Seen
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable
from langchain_openai import ChatOpenAI
from llama_index.core.base.response.schema import Response
from llama_index.core.callbacks import CallbackManager, LlamaDebugHandler
from llama_index.core.llms import ChatMessage
from llama_index.core.query_engine.citation_query_engine import CITATION_QA_TEMPLATE, CitationQueryEngine
from llama_index.core.response_synthesizers import get_response_synthesizer
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, QueryBundle, TextNode
from llama_index.llms.openai import OpenAI
from pydantic import SecretStr

PASSAGES = [
    "A late payment costs $25. The fee is charged on the first day of the month.",
    "Parking is free for all members. The car park closes at midnight.",
]


def look_up(call: Call, result_id: str) -> object:
    with urlopen(f"{call.base_url}/results/{result_id}") as reply:
        return json.load(reply)


def langchain_model(call: Call) -> Runnable[LanguageModelInput, AIMessage]:
    model = ChatOpenAI(
        model=MODEL, base_url=call.base_url, api_key=SecretStr("unused"), max_retries=0, include_response_headers=True
    )
    return model.bind_tools([{"name": TOOL, "parameters": PARAMETERS}]) if call.tool else model


def langchain_prompt(call: Call) -> LanguageModelInput:
    return [("system", "Answer from this context:\n\n" + "\n\n".join(PASSAGES)), ("user", call.question)]


def read_message(call: Call, message: AIMessage) -> Seen:
    return Seen(
        text=message.text,
        finish=message.response_metadata["finish_reason"],
        result=look_up(call, message.response_metadata["headers"]["x-plumbline-result-id"]),
        tool="".join(tool["name"] + json.dumps(tool["args"], separators=(",", ":")) for tool in message.tool_calls),
    )


def langchain_invoke(call: Call) -> Seen:
    return read_message(call, langchain_model(call).invoke(langchain_prompt(call)))


def langchain_stream(call: Call) -> Seen:
    chunks: list[Any] = list(langchain_model(call).stream(langchain_prompt(call)))
    seen = read_message(call, sum(chunks[1:], chunks[0]))
    seen.deltas = "".join(chunk.text for chunk in chunks)
    return seen


class Passages(BaseRetriever):
    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return [NodeWithScore(node=TextNode(text=text), score=1) for text in PASSAGES]


def llamaindex_ask(call: Call) -> tuple[Any, LlamaDebugHandler]:
    events = LlamaDebugHandler(print_trace_on_end=False)
    callbacks = CallbackManager([events])
    llm = OpenAI(model=MODEL, api_base=call.base_url, api_key="unused", max_retries=0, callback_manager=callbacks)
    if call.tool:  # The citation engine offers no tools, so the model is asked directly.
        tools = [{"type": "function", "function": {"name": TOOL, "parameters": PARAMETERS}}]
        return (llm.stream_chat if call.stream else llm.chat)([ChatMessage(call.question)], tools=tools), events
    synthesizer = get_response_synthesizer(
        llm=llm, callback_manager=callbacks, text_qa_template=CITATION_QA_TEMPLATE, streaming=call.stream
    )
    engine = CitationQueryEngine(Passages(), llm=llm, response_synthesizer=synthesizer, callback_manager=callbacks)
    return engine.query(call.question), events


def read_last_reply(events: LlamaDebugHandler) -> Seen:
    reply = (events.get_llm_inputs_outputs()[-1][-1].payload or {})["response"]
    calls = reply.message.additional_kwargs.get("tool_calls", [])
    return Seen(
        finish=reply.raw.choices[0].finish_reason,
        result=reply.raw.plumbline,
        tool="".join(call.function.name + call.function.arguments for call in calls),
    )


def llamaindex_query(call: Call) -> Seen:
    answer, events = llamaindex_ask(call)
    seen = read_last_reply(events)
    seen.text = (answer.response if isinstance(answer, Response) else answer.message.content) or ""
    return seen


def llamaindex_stream(call: Call) -> Seen:
    answer, events = llamaindex_ask(call)
    deltas = "".join((part.delta or "" for part in answer) if call.tool else answer.response_gen)
    seen = read_last_reply(events)
    seen.text = seen.deltas = deltas
    return seen
