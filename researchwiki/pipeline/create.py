"""`init` and `demo`: new workspaces."""

import tempfile
from pathlib import Path

from researchwiki.errors import WorkspaceError
from researchwiki.pipeline.compile import compile_wiki
from researchwiki.pipeline.stores import open_clock, reading, writing
from researchwiki.reports import IngestReport, Progress, no_progress
from researchwiki.settings.load import load_settings
from researchwiki.settings.preferences import Preferences
from researchwiki.store.defaults import copy_defaults
from researchwiki.store.files import write_file
from researchwiki.store.layout import is_workspace
from researchwiki.store.scaffold import keep_full_text_out_of_git, open_manifest, save_manifest


def create_workspace(root: Path, preferences: Preferences | None = None) -> None:
    """Adds what a workspace lacks, and replaces nothing."""
    if (root / "index.yaml").exists() and not is_workspace(root):
        raise WorkspaceError(f"{root} has an index.yaml that researchwiki did not write.", "Choose another folder.")
    for path, text in preferences.files().items() if preferences else ():
        write_file(root / path, text)
    save_manifest(root, open_manifest(root, open_clock(load_settings(root)).now()))
    copy_defaults(root, add_missing=True)
    keep_full_text_out_of_git(root)
    with writing(root) as stores:
        compile_wiki(stores, no_progress)


def create_demo(root: Path, progress: Progress) -> IngestReport:
    from researchwiki.demo.papers import sample_pdfs
    from researchwiki.pipeline.ingest import IngestRequest, ingest

    if is_workspace(root):
        with reading(root) as stores:
            if not all(stores.library.source(source_id).invented for source_id in stores.library.ids()):
                raise WorkspaceError(
                    f"{root} holds real sources, and invented papers do not belong among them.",
                    "Name a new folder: `researchwiki demo DIR`.",
                )
    create_workspace(root)
    with tempfile.TemporaryDirectory() as folder:
        for name, data in sample_pdfs().items():
            write_file(Path(folder, name), data, durable=False)
        return ingest(root, IngestRequest(sources=(folder,), writer="extractive", invented=True), progress)
