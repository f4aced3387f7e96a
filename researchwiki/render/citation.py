"""Where a statement's two links lead: the block in the snapshot, and the page of the original."""

from dataclasses import dataclass

from researchwiki.domain.bundle import Part
from researchwiki.domain.identifiers import ArxivId, parse_video_id, video_url
from researchwiki.domain.record import Evidence, Record
from researchwiki.domain.source import Snapshot, Source
from researchwiki.render.markdown import Markdown, escape, web_link, wikilink
from researchwiki.text.plain import clock_time


def shown_snapshot(source: Source, record: Record | None) -> Snapshot | None:
    """The text that the record's evidence points into, which may be older than the source's best."""
    return source.snapshot_of(record.provenance.text_sha256) if record else source.current


def pdf_url(source: Source, snapshot: Snapshot | None) -> str | None:
    if not source.metadata.arxiv_id or (snapshot and not snapshot.version):
        return None  # a copy from elsewhere has other page numbers
    version = snapshot.version if snapshot else source.metadata.arxiv_version
    return f"https://arxiv.org/pdf/{ArxivId(source.metadata.arxiv_id, version)}"


def moment_url(source: Source, evidence: Evidence) -> str | None:
    """Plays the video from where the quote is said."""
    video = parse_video_id(source.metadata.source_url or "")
    return f"{video_url(video)}&t={int(evidence.seconds)}s" if video and evidence.seconds is not None else None


def keeps_pdf(setting: str, source: Source, snapshot: Snapshot | None, rating: float | None) -> bool:
    """Whether the PDF is copied into the vault."""
    if snapshot is None or snapshot.original_suffix != ".pdf":
        return False
    return setting == "all" or (setting == "chosen" and (source.chosen or rating is not None))


@dataclass(frozen=True)
class Citer:
    source: Source
    snapshot: Snapshot | None
    pdf_in_vault: bool

    def target(self, evidence: Evidence) -> str:
        return f"{self.snapshot.name}#^{evidence.block}" if self.snapshot else ""

    def cite(self, evidence: tuple[Evidence, ...]) -> Markdown:
        """A `¶` for each block, then each page, or each time at which a run of quotes begins."""
        blocks = (wikilink(self.target(item), "¶") for item in evidence)
        played_on = {(item.block, item.end + 1) for item in evidence if item.seconds is not None}
        places = (self._place(item) for item in evidence if (item.block, item.start) not in played_on)
        return Markdown(" ".join(dict.fromkeys(link for link in (*blocks, *places) if link)))

    def pdf(self, label: str, page: int | None = None) -> Markdown:
        fragment = f"#page={page}" if page else ""
        if self.snapshot and self.pdf_in_vault:
            return wikilink(f"{self.snapshot.name}.pdf{fragment}", label)
        url = pdf_url(self.source, self.snapshot)
        return web_link(url + fragment, label) if url else escape(label if page else "")

    def part(self, part: Part, label: str, page: int | None = None) -> Markdown:
        fragment = f"#page={page}" if page else ""
        if self.pdf_in_vault and part.is_shown_as_file:
            return wikilink(self.source.file_of(part) + fragment, label)
        return web_link(part.url and part.url + fragment, label)

    def _place(self, evidence: Evidence) -> Markdown:
        for part in self.snapshot.parts if self.snapshot else ():
            if evidence.part and evidence.part.name == part.name:
                return self.part(part, evidence.part.label, evidence.part.page)
        if evidence.seconds is not None:
            return web_link(moment_url(self.source, evidence), clock_time(evidence.seconds))
        return self.pdf(f"p{evidence.page}", evidence.page) if evidence.page else Markdown()
