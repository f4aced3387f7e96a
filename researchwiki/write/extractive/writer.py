"""Fills a Draft with the paper's own sentences."""

from researchwiki.domain.draft import Authorship, Draft, DraftStatement, Paper
from researchwiki.text.sections import section_role

REVISION = "rules/1"


class ExtractiveWriter:
    def authorship(self) -> Authorship:
        return Authorship(writer="extractive", model=REVISION)

    def write(self, paper: Paper) -> Draft:
        prose = [passage for passage in paper.passages if passage.block.kind == "paragraph"]
        abstract = [passage for passage in prose if section_role(passage.block.section) == "abstract"]
        statements = [DraftStatement(heading="tldr", text=p.text, cites=(p.number,)) for p in (abstract or prose)[:2]]
        return Draft(authorship=self.authorship(), statements=tuple(statements))
