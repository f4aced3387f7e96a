"""`init`: a new workspace."""

from pathlib import Path

from researchwiki.build.steps import compile_wiki
from researchwiki.build.writing import writing
from researchwiki.errors import WorkspaceError
from researchwiki.feed.categories import category_names
from researchwiki.reports import no_progress
from researchwiki.settings.load import load_settings
from researchwiki.settings.preferences import Preferences
from researchwiki.store.defaults import copy_defaults
from researchwiki.store.files import write_file
from researchwiki.store.layout import is_workspace
from researchwiki.store.scaffold import keep_full_text_out_of_git, open_manifest, save_manifest
from researchwiki.store.stores import open_clock


def create_workspace(root: Path, preferences: Preferences | None = None) -> None:
    """Adds what a workspace lacks, and replaces nothing."""
    if (root / "index.yaml").exists() and not is_workspace(root):
        raise WorkspaceError(f"{root} has an index.yaml that researchwiki did not write.", "Choose another folder.")
    for path, text in preferences.files().items() if preferences else ():
        write_file(root / path, text)
    settings = load_settings(root)
    if settings.feed.categories:
        category_names(settings.feed.categories)
    save_manifest(root, open_manifest(root, open_clock(settings).now()))
    copy_defaults(root, add_missing=True)
    keep_full_text_out_of_git(root)
    with writing(root) as stores:
        compile_wiki(stores, no_progress)
