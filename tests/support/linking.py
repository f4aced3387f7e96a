"""Sources with records made directly, for tests and benchmarks of linking."""

from datetime import UTC, datetime, timedelta

from researchwiki.build.writing import writing
from researchwiki.domain.document import Block, Document
from researchwiki.domain.record import Claim, Evidence, Provenance, Question, Record, Reference, Term
from researchwiki.domain.source import Metadata, Snapshot, Source, StateChange
from researchwiki.hashing import digest, sha256

FIRST_DAY = datetime(2026, 1, 5, 8, tzinfo=UTC)


def evidence(quote):
    return Evidence(block=digest(quote, length=6), start=0, end=len(quote), quote=quote, page=1)


def save_paper(
    stores, name, terms=(), cites=(), *, title=None, day=0, private=False, question=None, text=(), role=None, **metadata
):
    """A term is `name` or `name|alias`. A cited work is a title, or a whole entry if it ends in a full stop.

    The text is paragraphs, each with its heading.
    """
    blocks = (Block(kind="paragraph", text=paragraph, section=(heading,)) for heading, paragraph in text)
    document = Document.assemble(blocks, original=name.encode(), parser="test") if text else None
    at, text_sha256 = FIRST_DAY + timedelta(days=day), document.text_sha256 if document else sha256(name)
    source = Source(
        id=name,
        origin="pdf",
        original_path=f"{name}.pdf",
        metadata=Metadata(title=title or title_of(name), authors=("Ada Example",), **metadata),
        private=private,
        ingested=at,
        added=at.date(),
        run="test",
        history=(StateChange(state="written", at=at),),
        snapshots=(Snapshot(name=f"{name}-text", text_sha256=text_sha256, original_sha256=text_sha256),),
    )
    spellings = [term.split("|") for term in terms]
    summary = f"{name.title()} uses {' and '.join(names[0] for names in spellings[:2]) or 'nothing'}."
    record = Record(
        provenance=Provenance(
            writer="extractive",
            original_sha256=text_sha256,
            text_sha256=text_sha256,
            parser="test",
            verifier="test",
            product="test",
            written=at,
        ),
        claims=(Claim(id="c", heading="tldr", text=summary, evidence=(evidence(summary),)),),
        terms=tuple(
            Term(
                name=term,
                aliases=aliases,
                defined=bool(aliases),
                role=role,
                evidence=(evidence(f"{term} is a tool of {name}."),),
            )
            for term, *aliases in spellings
        ),
        questions=(Question(text=question, evidence=(evidence(question),)),) if question else (),
        references=tuple(
            Reference(
                block=f"r{number}",
                text=work if work.endswith(".") else f"[{number}] Ada Example and Bo Sample. {work}. In Letters, 2025.",
                citing=evidence(f"{name.title()} follows [{number}]."),
            )
            for number, work in enumerate(cites, 1)
        ),
    )
    if document:
        stores.library.save_document(source, source.current, document)
    stores.library.save(source, record)


def title_of(name):
    return f"{name.title()}: A Study of Careful Agents"


def add(wiki, name, *terms, **details):
    with writing(wiki.root) as stores:
        save_paper(stores, name, terms, **details)
    return wiki.workspace.build()


def concepts(wiki):
    """Each exported concept's sources, by its name."""
    return {concept["name"]: concept["sources"] for concept in wiki.exported("index.json")["concepts"]}


def edges(wiki):
    return {(edge["from"], edge["to"]) for edge in wiki.exported("index.json")["edges"]}


def concept_pages(wiki):
    return sorted(path.stem for path in (wiki.vault / "wiki" / "concepts").glob("*.md"))
