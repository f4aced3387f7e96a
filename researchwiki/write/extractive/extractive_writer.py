"""The page with no model: the paper's own words, arranged by what the paper itself calls them."""

import re
from itertools import groupby, islice

from researchwiki.domain.draft import Authorship, Draft, DraftQuestion, DraftStatement, Paper, Passage
from researchwiki.text.sections import heading_title
from researchwiki.write.extractive.abstract import opening, summary_of
from researchwiki.write.extractive.glossary import Glossary
from researchwiki.write.extractive.own_names import own_names
from researchwiki.write.extractive.prose import read_prose
from researchwiki.write.extractive.table_rows import ResultReader

REVISION = "rules/2"

# A heading that names something else too, as "Conclusion and limitations" does, vouches for none of its sentences.
_LIMITATIONS = re.compile(
    r"(?:study )?limitations?(?: of (?:our|this|the present) \w+| (?:and|&) future \w+)?|threats to validity", re.I
)
_LEFT_OPEN = re.compile(r"future (?:works?|directions?|research)|open (?:questions|problems)", re.IGNORECASE)
_MOST_BULLETS = 4
_MOST_QUESTIONS = 3
_MOST_SENTENCES = 4  # of a bullet
_CHARACTERS = 1_200  # under one heading


class ExtractiveWriter:
    """Needs no model. The same paper always gives the same Draft."""

    def authorship(self) -> Authorship:
        return Authorship(writer="extractive", model=REVISION)

    def write(self, paper: Paper) -> Draft:
        names = own_names(paper)
        glossary = Glossary(paper.title, read_prose(paper, names), names)
        abstract = opening(paper)
        summary = {passage.number for passage in summary_of(abstract, paper.title)}
        return Draft(
            authorship=self.authorship(),
            statements=(
                *(
                    DraftStatement(heading="tldr", text=p.text, cites=(p.number,), in_summary=p.number in summary)
                    for p in abstract
                ),
                *(
                    DraftStatement(heading="risk", text=text, cites=cites)
                    for text, cites in _paragraphs_under(_LIMITATIONS, paper, _MOST_BULLETS)
                ),
            ),
            terms=glossary.terms(),
            results=ResultReader(glossary.named("dataset"), names).read(paper),
            questions=tuple(
                DraftQuestion(text=text, cites=cites)
                for text, cites in _paragraphs_under(_LEFT_OPEN, paper, _MOST_QUESTIONS)
            ),
        )


def _paragraphs_under(heading: re.Pattern[str], paper: Paper, most: int) -> list[tuple[str, tuple[int, ...]]]:
    """The start of each paragraph, so that no sentence leans on one that is not shown."""
    found = (
        passage
        for passage in paper.passages
        if passage.block.kind == "paragraph"
        and any(heading.fullmatch(heading_title(name)) for name in passage.block.section[-1:])
    )
    paragraphs = [list(group) for _, group in islice(groupby(found, key=lambda passage: passage.block.id), most)]
    starts = (_start(sentences, _CHARACTERS // len(paragraphs)) for sentences in paragraphs)
    return [(" ".join(p.text for p in start), tuple(p.number for p in start)) for start in starts]


def _start(sentences: list[Passage], characters: int) -> list[Passage]:
    first = sentences[0]
    return [first, *(p for p in sentences[1:_MOST_SENTENCES] if p.end - first.start <= characters)]
