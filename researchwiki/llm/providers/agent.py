"""The coding agent that the user works with. Nothing is sent: its tasks wait for `researchwiki tasks answer`."""

from researchwiki.llm.faults import Contact
from researchwiki.llm.providers.base import Provider
from researchwiki.llm.task import Json, Task
from researchwiki.settings.schema import AgentSettings, Settings


class Agent(Provider):
    contact = Contact("agent", "The agent")
    needs_price = False

    own: AgentSettings

    def __init__(self, settings: Settings, model: str | None = None) -> None:
        self.own = settings.agent.with_model(model)
        self.remote = not self.own.local

    def body(self, task: Task, *, enforce_schema: bool = True) -> Json:
        return {"provider": "agent", "model": self.own.model, **task.as_json()}


PROVIDER = Agent
