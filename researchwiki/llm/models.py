"""The models of one run: which of them takes which kind of task, under one budget."""

from functools import cached_property

from researchwiki.llm.budget import Budget
from researchwiki.llm.model import Gates, Model
from researchwiki.llm.providers import open_provider
from researchwiki.llm.reply_store import ReplyStore
from researchwiki.reports import WaitingTask
from researchwiki.settings.routing import route_for
from researchwiki.settings.schema import Route, Settings, TaskKind
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.batch_orders import BatchStore
from researchwiki.store.call_log import CallLog
from researchwiki.store.layout import Layout
from researchwiki.store.privacy import private_sources
from researchwiki.store.waiting import WaitingTasks


class Models:
    """Opening a model checks its key and price. It makes no connection, and writes nothing."""

    def __init__(
        self,
        layout: Layout,
        settings: Settings,
        call_log: CallLog,
        asked: WriterName | None = None,
        max_cost: float | None = None,
        *,
        figures: bool = False,
    ) -> None:
        self.asked = asked
        self.shows_figures = figures or settings.figures
        self.caps = settings.budget if max_cost is None else settings.budget.replace(run_usd=max_cost)
        self._layout = layout
        self._settings = settings
        self._opened: dict[tuple[str, str], Model] = {}
        self._routes: dict[Route, Model] = {}  # two of them may lead to one model
        batches = BatchStore(layout.records)
        budget = Budget(self.caps, lambda: call_log.spent_this_month() + batches.reserved_usd())
        replies, waiting = ReplyStore(layout.replies), WaitingTasks(layout.records)
        self._gates = Gates(replies, budget, call_log, waiting, asked, max_cost, figures)

    @property
    def calls(self) -> int:
        return sum(model.calls for model in self._opened.values())

    @property
    def spent_usd(self) -> float:
        return round(self._gates.budget.spent_usd, 6)

    @property
    def left(self) -> list[WaitingTask]:
        """The tasks that this run left for an agent."""
        return list(self._gates.left.values())

    def for_kind(self, kind: TaskKind) -> Model | None:
        route = route_for(self._settings, kind, self.asked)
        return self.open(route) if route else None

    def critics(self, writer: Model | None) -> list[Model]:
        """Who checks what `writer` wrote. The second is for what the first may not see."""
        route = self._settings.tasks.check
        if self.asked == "extractive" or (route and route.provider == "extractive"):
            return []
        return list(dict.fromkeys(filter(None, (self.open(route) if route else None, writer))))

    def open(self, route: Route) -> Model:
        model = self._open(route)
        second = self._settings.tasks.on_refusal
        if second and second.provider != "extractive" and self._open(second) is not model:
            model.on_refusal = self._open(second)
        return model

    def _open(self, route: Route) -> Model:
        if route not in self._routes:
            provider = open_provider(route.provider, self._settings, route.model)
            withheld = self._private if provider.remote else frozenset()
            model = Model(provider, self._settings, self._gates, withheld)
            self._routes[route] = self._opened.setdefault((route.provider, provider.own.model), model)
        return self._routes[route]

    @cached_property
    def _private(self) -> frozenset[str]:
        return private_sources(self._layout)
