"""Makes the demo's workspace."""

import tempfile
from pathlib import Path

from researchwiki.commands.demo.sample_papers import sample_pdfs
from researchwiki.commands.ingest import IngestRequest, ingest
from researchwiki.commands.init import create_workspace
from researchwiki.errors import WorkspaceError
from researchwiki.reports import IngestReport, Progress
from researchwiki.store.files import write_file
from researchwiki.store.layout import is_workspace
from researchwiki.store.stores import reading


def create_demo(root: Path, progress: Progress) -> IngestReport:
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
