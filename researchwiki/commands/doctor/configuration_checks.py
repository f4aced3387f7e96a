"""The check of `config/` and `templates/`."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from researchwiki.commands.doctor.defect import Defect
from researchwiki.errors import ConfigError
from researchwiki.feed.categories import category_names
from researchwiki.llm.prompts import load_prompts
from researchwiki.render.renderer import Renderer
from researchwiki.settings.load import load_settings, load_watchlist
from researchwiki.store.defaults import outdated_edits, read_templates


def configuration(root: Path) -> Iterator[Defect]:
    readers: dict[str, Callable[[], object]] = {
        "config/settings.yaml": lambda: load_settings(root),
        "feed.categories": lambda: category_names(load_settings(root).feed.categories),
        "config/watchlist.json": lambda: load_watchlist(root),
        "config/prompts.yaml": lambda: load_prompts(root),
        "templates/": Renderer(read_templates(root)).check,
    }
    told = set()  # settings that cannot be read fail both of their checks
    for subject, read in readers.items():
        try:
            read()
        except ConfigError as error:
            if error.message not in told:
                yield Defect(subject, error.message, error.hint)
            told.add(error.message)
    yield from (Defect(*notice, "warning") for notice in outdated_edits(root))
    with suppress(ConfigError):
        yield from _ocr_languages(load_settings(root).ocr_languages)


def _ocr_languages(languages: tuple[str, ...]) -> Iterator[Defect]:
    """Someone who has left the default may have no scans, and need no Tesseract."""
    if languages != ("eng",):
        from researchwiki.parse.pdf.ocr import missing_languages

        if problem := missing_languages(languages):
            yield Defect("ocr_languages", problem.message, problem.hint, "warning")
