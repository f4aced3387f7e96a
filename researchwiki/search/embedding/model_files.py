"""Finds a local model's files: in a folder, in the Hugging Face cache, or by downloading them there."""

import time
from pathlib import Path
from typing import Literal, NamedTuple

from researchwiki.errors import ConfigError, SourceUnavailable
from researchwiki.hashing import digest
from researchwiki.net.offline import is_offline
from researchwiki.report_parts import Progress
from researchwiki.store.files import write_file
from researchwiki.store.layout import cache_home

TOKENIZER = "tokenizer.json"

_PAUSE_SECONDS = 3600  # after a failed download, so that not every query waits for a timeout

Role = Literal["embedding", "reranker"]


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path


def settings_hint(role: Role) -> str:
    return f"Check `search.{role}_model` and `search.{role}_file` in config/settings.yaml."


def model_files(role: Role, model: str, file: str, progress: Progress) -> ModelFiles | None:
    """None if the model would have to be downloaded, and `RESEARCHWIKI_OFFLINE` forbids that."""
    folder = Path(model).expanduser()
    if folder.is_absolute():
        if found := _files_in(folder, file):
            return found
        raise ConfigError(f"The folder {folder} must hold {file} and {TOKENIZER}.", settings_hint(role))
    return downloaded(model, file) or (None if is_offline() else _download(role, model, file, progress))


def is_at_hand(model: str, file: str) -> bool:
    """Whether the model can be opened without a download."""
    return Path(model).expanduser().is_absolute() or downloaded(model, file) is not None


def downloaded(model: str, file: str) -> ModelFiles | None:
    # The hub's own look-up imports an HTTP client, which takes longer than a whole query.
    from huggingface_hub import constants

    repository = Path(constants.HF_HUB_CACHE) / f"models--{model.replace('/', '--')}"
    revision = repository / "refs" / "main"
    return (
        _files_in(repository / "snapshots" / revision.read_text(encoding="utf-8").strip(), file)
        if revision.is_file()
        else None
    )


def _files_in(folder: Path, file: str) -> ModelFiles | None:
    files = ModelFiles(folder / file, folder / TOKENIZER)
    return files if all(path.is_file() for path in files) else None


def _download(role: Role, model: str, file: str, progress: Progress) -> ModelFiles:
    failure = cache_home() / "vectors" / f"{digest(model, file)}.failed"
    if not failure.exists() or time.time() - failure.stat().st_mtime > _PAUSE_SECONDS:
        from huggingface_hub import hf_hub_download

        paths: list[Path] = []
        try:
            for name in (file, TOKENIZER):
                progress(f"Downloading the {role} model {model}, once", len(paths), 2)
                paths.append(Path(hf_hub_download(model, name)))
            return ModelFiles(*paths)
        except Exception as error:  # the hub raises its own errors, its HTTP client's and its transfer library's
            failure.unlink(missing_ok=True)
            write_file(failure, str(error).strip().partition("\n")[0], durable=False)
    raise SourceUnavailable(
        f"The {role} model {model} could not be downloaded: {failure.read_text(encoding='utf-8')}",
        f"It is tried again in an hour. {settings_hint(role)}",
    )
