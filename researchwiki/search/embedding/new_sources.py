"""Embeds new sources at the end of a run, so that no query waits for it."""

from pathlib import Path

from researchwiki.errors import ConfigError, SourceUnavailable
from researchwiki.report_parts import Progress
from researchwiki.search.refresh import Searchable, with_cache


def embed_sources(root: Path, progress: Progress) -> list[str]:
    """Follows a compile, and returns notes for the report. The sources are in the wiki with or without vectors."""

    def embed(wiki: Searchable) -> None:
        model, file = wiki.settings.embedding_model, wiki.settings.embedding_file
        # Loading the model only to learn its name would slow down every run that has nothing new.
        name = f"embedder {model} {file}"
        if not model or not wiki.cache.unembedded(wiki.cache.fact(name) or ""):
            return
        from researchwiki.search.embedding.embedder import open_embedder
        from researchwiki.search.semantic import fill_vectors

        if embedder := open_embedder(model, file, progress):
            fill_vectors(wiki.cache, embedder, progress)
            wiki.cache.put("facts", name=name, value=embedder.name)

    try:
        with_cache(root, embed, progress, is_fresh=True)
    except (ConfigError, SourceUnavailable) as error:
        return [f"Search stays lexical for now. {error.message} {error.hint}"]
    return []
