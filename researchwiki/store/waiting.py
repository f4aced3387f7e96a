"""`records/tasks/`: the tasks that wait for an agent. A file stays until its reply is stored."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from researchwiki.domain.base import Value
from researchwiki.reports import WaitingTask
from researchwiki.settings.writer_names import WriterName
from researchwiki.store.files import read_value, write_file, write_value

PAGE_KINDS = ("write", "chair", "check")


class LeftTask(Value):
    id: str
    kind: str
    source: str  # the folder of its reply: for a page's task, the source's id
    shows: tuple[str, ...] = ()
    request: str  # the name under which the reply is stored
    model: str
    asked: WriterName | None = None  # the `--writer` of the run that left it, with which its work goes on
    max_cost: float | None = None  # and its `--max-cost`
    figures: bool = False  # and its `--figures`
    prompt_sha256: str | None = None
    system: str
    prompt: str
    reply_schema: dict[str, Any]
    image_count: int = 0

    @property
    def is_for_a_page(self) -> bool:
        return self.kind in PAGE_KINDS and not self.shows and ":" not in self.source

    def listed(self) -> WaitingTask:
        sources = (self.source,) if self.is_for_a_page else self.shows
        return WaitingTask(self.id, self.kind, sources[0] if len(sources) == 1 else None)


class WaitingTasks:
    def __init__(self, records: Path) -> None:
        self._folder = records / "tasks"

    def all(self) -> list[LeftTask]:
        tasks = (read_value(path, LeftTask) for path in self._folder.glob("*/*.json"))
        return sorted(tasks, key=lambda task: (task.source, task.id))

    def find(self, task_id: str) -> LeftTask | None:
        path = next((path for path in self._folder.glob("*/*.json") if path.stem == task_id), None)
        return read_value(path, LeftTask) if path else None

    def leave(self, task: LeftTask, images: Sequence[bytes] = ()) -> None:
        write_file(self._folder / ".gitignore", "# A task holds a paper's full text.\n*\n")
        for path, image in zip(self.image_files(task), images, strict=True):
            write_file(path, image)
        write_value(self._path(task), task)

    def image_files(self, task: LeftTask) -> list[Path]:
        return [self._path(task).with_suffix(f".{number}.png") for number in range(1, task.image_count + 1)]

    def drop(self, task: LeftTask) -> None:
        for path in (self._path(task), *self.image_files(task)):
            path.unlink(missing_ok=True)

    def drop_for_page(self, source_id: str, *, but: Collection[str] = ()) -> None:
        """The source's record has moved on, so its earlier tasks would be answered for nothing."""
        for path in (self._folder / source_id).glob("*.*"):
            if path.name.partition(".")[0] not in but:
                path.unlink(missing_ok=True)

    def drop_about(self, folder: str, *, but: Collection[str] = ()) -> None:
        """Those whose replies would go to this folder, and are no longer asked for."""
        for task in self.all():
            if task.source == folder and task.id not in but:
                self.drop(task)

    def drop_showing(self, source_ids: Collection[str]) -> None:
        for task in self.all():
            if any(source_id in source_ids for source_id in (task.source, *task.shows)):
                self.drop(task)

    def _path(self, task: LeftTask) -> Path:
        return self._folder / (task.source if task.is_for_a_page else "_other") / f"{task.id}.json"
