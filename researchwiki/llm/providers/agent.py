"""The coding agent that the user works with. Nothing is sent: its tasks wait for `researchwiki tasks answer`."""

from researchwiki.llm.faults import Contact
from researchwiki.llm.providers.base import Provider
from researchwiki.llm.task import Json, Task
from researchwiki.settings.schema import AgentSettings


class Agent(Provider):
    contact = Contact("agent", "The agent")
    needs_price = False

    def __init__(self, settings: AgentSettings, _connect_seconds: float) -> None:
        self.remote = not settings.local
        self._model = settings.model

    def body(self, task: Task, *, enforce_schema: bool = True) -> Json:
        return {"provider": "agent", "model": self._model, **task.as_json()}
