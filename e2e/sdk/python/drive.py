"""Reads calls as JSON, makes each with the client that it names, and prints what each client saw."""

import contextlib
import io
import json
import sys
from collections.abc import Callable
from dataclasses import asdict

import frameworks
import official
import openai
from calls import Call, Seen


def snippet(call: Call) -> Seen:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(call.code, {"__name__": "__main__"})
    return Seen(text=printed.getvalue())


WAYS: dict[str, Callable[[Call], Seen]] = {
    "openai/chat/create": official.chat_create,
    "openai/chat/iterate": official.chat_iterate,
    "openai/chat/helper": official.chat_helper,
    "openai/responses/create": official.responses_create,
    "openai/responses/iterate": official.responses_iterate,
    "openai/responses/helper": official.responses_helper,
    "langchain/chat/create": frameworks.langchain_invoke,
    "langchain/chat/iterate": frameworks.langchain_stream,
    "llamaindex/chat/create": frameworks.llamaindex_query,
    "llamaindex/chat/iterate": frameworks.llamaindex_stream,
    "snippet": snippet,
}


def observe(call: Call) -> Seen:
    try:
        return WAYS[call.way](call)
    except openai.APIStatusError as error:
        return Seen(error=error.message, status=error.status_code)
    except Exception as error:  # It fails its own test, and the other calls go on.
        return Seen(error=repr(error))


print(json.dumps([asdict(observe(Call(**call))) for call in json.load(sys.stdin)]))
