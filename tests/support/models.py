"""Loopback servers that speak the Anthropic, Ollama and OpenAI formats, and answer any paper faithfully.

with AnthropicServer(delay=0.1) as server:
    server.use(monkeypatch)                       # or os.environ.update(server.environment)
    server.faults += [server.error(429, retry_after=0), REFUSAL]   # one for each coming request; None is no fault
    server.alter = lambda reply, passages: {**reply, "risk": []}   # returns a reply, or its raw text
    server.judge = lambda statement: ("unsupported", "")           # the critic's verdict and correction
"""

import json
import re
import threading
import time

from researchwiki.text.numbers import measured_numbers
from tests.support.loopback import Loopback, Response

KEY = "sk-test-0123456789abcdef"

REFUSAL = "refusal"
CUT_OFF = "cut off"
GARBAGE = Response("<html>Sign in to the network</html>", content_type="text/html")

PASSAGE = re.compile(r"^\[(\d+)\] (.*)$", re.MULTILINE)
STATEMENT = re.compile(r"^(\d+)\. \(Q[\d Q]+\) (.*)$", re.MULTILINE)
RISK = re.compile(r"\b(limit\w*|fail\w*|cannot|risk\w*|not)\b", re.IGNORECASE)
NAME = re.compile(r"\b[A-Z][a-z]*[A-Z][A-Za-z]+\b")


def numbered_passages(prompt):
    return {int(number): text for number, text in PASSAGE.findall(prompt)}


def prompt_of(body):
    content = body["messages"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def is_check(prompt):
    return bool(STATEMENT.search(prompt)) and "<findings>" not in prompt


def approve(_statement):
    return "supported", ""


def critics_reply(prompt, judge=approve):
    verdicts = ((int(number), *judge(text)) for number, text in STATEMENT.findall(prompt))
    return {"verdicts": [{"number": n, "reason": "as read", "verdict": v, "correction": c} for n, v, c in verdicts]}


def faithful_reply(passages):
    """A reply whose every statement is a whole passage, word for word."""
    unused = {n: text for n, text in passages.items() if len(text.split()) >= 5 and " | " not in text}
    names = {}
    for number, text in unused.items():
        for name in NAME.findall(text):
            names.setdefault(name, number)

    def take(count, fits=bool, **fields):
        numbers = [n for n, text in unused.items() if fits(text)][:count]
        return [{"cites": [n], **fields, "text": unused.pop(n)} for n in numbers]

    tldr, impact, risk = (
        take(2),
        take(3, measured_numbers, label="", kind="fact"),
        take(2, RISK.search, label="Limit", kind="fact"),
    )
    return {
        "problem": [],
        "takeaway": [],
        "tldr": tldr,
        "impact": impact,
        "architecture": take(3, label="Method"),
        "risk": risk,
        "results": [],
        "terms": [
            {"cites": [n], "name": name, "kind": "method", "aliases": [], "defined": False, "role": "uses"}
            for name, n in list(names.items())[:4]
        ],
        "questions": [],
        "code_url": "",
    }


def reply_to(task):
    """As a command or an agent would answer."""
    prompt = task["prompt"]
    return critics_reply(prompt) if is_check(prompt) else faithful_reply(numbered_passages(prompt))


class ModelServer(Loopback):
    """`usage` fixes the tokens in and out; by default, four characters are a token."""

    path = ""

    def __init__(self, delay=0.0, alter=None, faults=(), usage=None):
        super().__init__()
        self.delay = delay
        self.alter = alter
        self.judge = approve
        self.faults = list(faults)
        self.usage = usage
        self.most_at_once = 0
        self._at_once = 0
        self._lock = threading.Lock()

    @property
    def bodies(self):
        return [json.loads(request.body) for request in self.requests]

    @property
    def prompts(self):
        return [prompt_of(body) for body in self.bodies]

    @property
    def checks(self):
        return [prompt for prompt in self.prompts if is_check(prompt)]

    @property
    def writes(self):
        """The prompts of every call but the critic's."""
        return [prompt for prompt in self.prompts if not is_check(prompt)]

    def use(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        return self

    def error(self, status, message="Something went wrong", retry_after=None, code=None):
        headers = {} if retry_after is None else {"retry-after": str(retry_after)}
        return Response(json.dumps(self.error_body(status, message, code)), status, headers=headers)

    def respond(self, request):
        if (request.method, request.path) != ("POST", self.path):
            return self.error(404, "Not found")
        with self._lock:
            fault = self.faults.pop(0) if self.faults else None
            if isinstance(fault, Response):
                return fault
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        time.sleep(self.delay)
        with self._lock:
            self._at_once -= 1
        return Response(json.dumps(self.answer(json.loads(request.body), fault, len(request.body))))

    def answer(self, body, fault, size):
        prompt = prompt_of(body)
        passages = numbered_passages(prompt)
        reply = critics_reply(prompt, self.judge) if is_check(prompt) else faithful_reply(passages)
        if self.alter and not is_check(prompt):
            reply = self.alter(reply, passages)
        text = reply if isinstance(reply, str) else json.dumps(reply)
        text = {REFUSAL: "", CUT_OFF: text[: len(text) // 2]}.get(fault, text)
        usage = self.usage or (size // 4, len(text) // 4)
        return self.reply_body(body["model"], text, fault, *usage)


class AnthropicServer(ModelServer):
    path = "/v1/messages"

    @property
    def environment(self):
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}

    def error_body(self, status, message, code):
        kind = {
            400: "invalid_request_error",
            401: "authentication_error",
            402: "billing_error",
            404: "not_found_error",
            429: "rate_limit_error",
            529: "overloaded_error",
        }.get(status, "api_error")
        details = {"details": {"error_code": code}} if code else {}
        return {"type": "error", "error": {"type": kind, "message": message, **details}, "request_id": "req_1"}

    def reply_body(self, model, text, fault, tokens_in, tokens_out):
        thinking = {"type": "thinking", "thinking": "", "signature": "c2ln"}
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": [] if fault == REFUSAL else [thinking, {"type": "text", "text": text}],
            "stop_reason": {REFUSAL: "refusal", CUT_OFF: "max_tokens"}.get(fault, fault or "end_turn"),
            "stop_details": {"type": "refusal", "category": "cyber"} if fault == REFUSAL else None,
            "stop_sequence": None,
            "usage": {
                "input_tokens": tokens_in,
                "output_tokens": tokens_out,
                "cache_creation_input_tokens": None,
                "cache_read_input_tokens": 0,
                "service_tier": "standard",
            },
        }


class OllamaServer(ModelServer):
    """Ollama has no signal for a refusal: `REFUSAL` gives an empty reply."""

    path = "/api/chat"

    @property
    def environment(self):
        return {"OLLAMA_HOST": self.url}

    def error_body(self, status, message, code):
        return {"error": message}

    def reply_body(self, model, text, fault, tokens_in, tokens_out):
        return {
            "model": model,
            "created_at": "2026-01-01T00:00:00Z",
            "message": {"role": "assistant", "content": text},
            "done": True,
            "done_reason": "length" if fault == CUT_OFF else "stop",
            "prompt_eval_count": tokens_in,
            "eval_count": tokens_out,
        }


class OpenAIServer(ModelServer):
    path = "/v1/chat/completions"

    @property
    def environment(self):
        return {"OPENAI_BASE_URL": f"{self.url}/v1", "OPENAI_API_KEY": KEY}

    def error_body(self, status, message, code):
        return {"error": {"message": message, "type": "invalid_request_error", "code": code}}

    def reply_body(self, model, text, fault, tokens_in, tokens_out):
        message = {"role": "assistant", "content": text or None, "refusal": "No." if fault == REFUSAL else None}
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "model": model,
            "choices": [{"index": 0, "message": message, "finish_reason": "length" if fault == CUT_OFF else "stop"}],
            "usage": {"prompt_tokens": tokens_in, "completion_tokens": tokens_out},
        }


SERVERS = {"claude": AnthropicServer, "ollama": OllamaServer, "openai": OpenAIServer}
