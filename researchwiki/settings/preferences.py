"""What `init` asks of a new reader, written into copies of the default configuration."""

import io
import json
import textwrap
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

from researchwiki.settings.packaged import DEFAULTS
from researchwiki.settings.schema import Watchlist

_LONGEST_TOPIC = 80


@dataclass(frozen=True)
class Preferences:
    watchlist: Watchlist
    categories: tuple[str, ...]
    vault: str
    writer: str

    def files(self) -> dict[Path, str]:
        """By their path in the workspace. The settings keep their comments."""
        editor, text = YAML(), io.StringIO()
        editor.width = 200
        settings = editor.load(DEFAULTS / "config" / "settings.yaml")
        settings["vault"], settings["writer"] = self.vault, self.writer
        settings["feed"]["categories"][:] = self.categories
        if self.watchlist.interests:
            settings["topic"] = textwrap.shorten(self.watchlist.interests, _LONGEST_TOPIC, placeholder="…")
        editor.dump(settings, text)
        watchlist = json.dumps(self.watchlist.model_dump(), indent=2, ensure_ascii=False)
        return {Path("config/settings.yaml"): text.getvalue(), Path("config/watchlist.json"): f"{watchlist}\n"}
