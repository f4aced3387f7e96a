"""Ollama's native chat API, which unlike its OpenAI-style one can set the size of the context."""

from urllib.parse import urlsplit

from researchwiki.domain.base import Value
from researchwiki.llm.faults import Contact
from researchwiki.llm.keys_and_addresses import checked_url, host_of, read_url
from researchwiki.llm.providers.base import AnswersNow
from researchwiki.llm.providers.post import post
from researchwiki.llm.task import Json, Reply, Task
from researchwiki.net.offline import is_loopback
from researchwiki.settings.schema import ServerSettings, Settings

DEFAULT_PORT = 11434
_ADDRESS = "OLLAMA_HOST or `ollama.url` in config/settings.yaml"


class _Message(Value):
    content: str


class _Chat(Value):
    message: _Message
    done: bool
    done_reason: str = "stop"
    prompt_eval_count: int = 0
    eval_count: int = 0


class Ollama(AnswersNow):
    small_context = True
    tokens_per_second = (400.0, 25.0)

    own: ServerSettings

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.own = settings.ollama.with_model(model)
        self._settings = settings
        self.url = _base_url(read_url("OLLAMA_HOST", self.own.url))
        self.contact = Contact(
            "ollama",
            host=host_of(self.url),
            address=_ADDRESS,
            key="that the server needs no key",
            install="ollama pull",
        )
        # A local Ollama passes a model named like `gpt-oss:120b-cloud` on to its makers' servers.
        self.remote = not is_loopback(self.url) or self.own.model.lower().endswith((":cloud", "-cloud"))

    def body(self, task: Task, *, enforce_schema: bool = True) -> Json:
        images = {"images": [image.data for image in task.images]} if task.images else {}
        return {
            "model": self.own.model,
            "messages": [
                {"role": "system", "content": task.system},
                {"role": "user", "content": task.prompt, **images},
            ],
            **({"format": task.schema} if enforce_schema else {}),
            "stream": False,
            "think": False,
            # By default, a prompt that is too long silently loses its start.
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": self.own.input_tokens + self.own.output_tokens,
                "num_predict": self.own.output_tokens,
                "temperature": 0.2,
            },
        }

    def send(self, body: Json) -> Reply:
        chat = post(f"{self.url}/api/chat", body, _Chat, self._settings, key=self.key, seconds=self.own.timeout_seconds)
        return Reply(
            text=chat.message.content,
            ending="done" if chat.done and chat.done_reason == "stop" else "cut_off",
            tokens_in=chat.prompt_eval_count,
            tokens_out=chat.eval_count,
        )


def _base_url(address: str) -> str:
    """Reads an address as Ollama does: `box`, `:11434` and the server's own `0.0.0.0` are all in use."""
    bare = "://" not in address
    if bare:
        address = f"http://127.0.0.1{address}" if address.startswith(":") else f"http://{address}"
    parts = urlsplit(checked_url(address, _ADDRESS))
    host = parts.netloc
    if parts.hostname in ("0.0.0.0", "::"):
        host = f"127.0.0.1:{parts.port}" if parts.port else "127.0.0.1"
    if bare and parts.port is None:
        host = f"{host}:{DEFAULT_PORT}"
    return parts._replace(netloc=host, path=parts.path.removesuffix("/v1").removesuffix("/api")).geturl()


PROVIDER = Ollama
