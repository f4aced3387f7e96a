"""The former way to a `Renderer`, for the commands that still use it."""

from pathlib import Path

from researchwiki.render.renderer import Renderer
from researchwiki.store.template_files import read_templates


class Templates(Renderer):
    def __init__(self, root: Path) -> None:
        super().__init__(read_templates(root))
