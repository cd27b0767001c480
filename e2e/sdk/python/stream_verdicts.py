"""Streams one answer with the official client's helper, and prints its text and result as JSON."""

import json
import sys

from openai import OpenAI

base_url, question = sys.argv[1:]
client = OpenAI(base_url=base_url, api_key="unused", max_retries=0)
with client.chat.completions.stream(
    model="agent:help", messages=[{"role": "user", "content": question}], max_tokens=60
) as stream:
    deltas = [event.delta for event in stream if event.type == "content.delta" and event.delta]
    message = stream.current_completion_snapshot.choices[0].message
print(json.dumps({"deltas": deltas, "text": message.content, "result": message.to_dict()["plumbline"]}))
