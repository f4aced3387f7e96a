"""What the one path to a model needs of a provider."""

from abc import ABC, abstractmethod

from researchwiki.llm.faults import Contact
from researchwiki.llm.task import Json, Reply, Task
from researchwiki.settings.schema import ModelSettings


class Provider(ABC):
    """It is made with the settings and, if a route names one, a model in place of that in its own section."""

    own: ModelSettings
    contact: Contact
    remote: bool  # private sources are kept from it
    key = ""
    allowed_offline = True
    needs_price = True  # if it is remote, since the caps could not hold otherwise
    small_context = False  # `input_tokens` is all that it can hold, so a long source is read in several calls
    tokens_per_second = (10_000.0, 80.0)  # a guess for estimates: read, and written

    @property
    def most_output_tokens(self) -> int:
        """The most that one reply can be billed for."""
        return self.own.output_tokens

    @abstractmethod
    def body(self, task: Task, *, enforce_schema: bool = True) -> Json:
        """Everything that will be sent, apart from the key. A reply is stored under the hash of this."""


class AnswersNow(Provider):
    @abstractmethod
    def send(self, body: Json) -> Reply:
        """Makes one request. Raises a `researchwiki.llm.faults.Fault` if no reply comes of it."""
