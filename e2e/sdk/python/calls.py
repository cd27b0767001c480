"""What the Go tests send and expect back. See calls_test.go."""

from dataclasses import dataclass, field

MODEL = "gpt-4.1-mini"
TOOL = "look_up"
PARAMETERS: dict[str, object] = {"type": "object", "properties": {"item": {"type": "string"}}}


@dataclass
class Call:
    way: str
    base_url: str
    question: str
    tool: bool
    stream: bool
    code: str


@dataclass
class Seen:
    text: str = ""
    deltas: str = ""
    finish: str | None = None
    result: object = None
    tool: str = ""
    urls: list[str] = field(default_factory=list)
    events: list[tuple[int, str]] = field(default_factory=list)
    error: str = ""
    status: int = 0
