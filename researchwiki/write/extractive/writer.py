"""Fills a Draft with the paper's own sentences."""

from researchwiki.domain.draft import Authorship, Draft, DraftQuestion, DraftStatement, Heading, Paper, Passage
from researchwiki.text.hedges import hedges
from researchwiki.write.extractive import questions
from researchwiki.write.extractive.architecture import choose_architecture
from researchwiki.write.extractive.choose import Chooser
from researchwiki.write.extractive.impact import choose_impact
from researchwiki.write.extractive.own_names import own_names
from researchwiki.write.extractive.readable import unmarked
from researchwiki.write.extractive.release import choose_release
from researchwiki.write.extractive.results import ResultReader
from researchwiki.write.extractive.risk import choose_risks
from researchwiki.write.extractive.sentences import LONGEST_SENTENCE, read_prose
from researchwiki.write.extractive.terms import Glossary
from researchwiki.write.extractive.tldr import choose_tldr

REVISION = "rules/1"
_EXCERPT = 300  # characters


class ExtractiveWriter:
    """Needs no model. The same paper always gives the same Draft."""

    def authorship(self) -> Authorship:
        return Authorship(writer="extractive", model=REVISION)

    def write(self, paper: Paper) -> Draft:
        names = own_names(paper)
        prose = read_prose(paper, names)
        glossary = Glossary(paper.title, prose, names)

        # A sentence is used once, so the headings with the fewest candidates choose first.
        chooser = Chooser()
        summary = choose_tldr(paper, prose, chooser)
        measured = choose_impact(prose, chooser)
        released = choose_release(paper, chooser)
        prose = [sentence for sentence in prose if sentence.passage not in released]
        risks = choose_risks(prose, chooser, room_taken=len(released))
        built = choose_architecture(prose, names, chooser)
        asked = chooser.best(prose, questions.score_question, floor=questions.FLOOR, limit=questions.LIMIT)

        return Draft(
            authorship=self.authorship(),
            statements=(
                *(_statement("tldr", passage) for passage in summary),
                *(_statement("impact", sentence.passage) for sentence in measured),
                *(_statement("architecture", sentence.passage) for sentence in built),
                *(_statement("risk", sentence.passage, label) for label, sentence in risks),
                *(_statement("risk", passage, "Reproducibility") for passage in released),
            ),
            terms=glossary.terms(),
            results=ResultReader(glossary.named("dataset"), names).read(paper),
            questions=tuple(DraftQuestion(text=sentence.text, cites=(sentence.number,)) for sentence in asked),
        )


def _statement(heading: Heading, passage: Passage, label: str = "") -> DraftStatement:
    text = unmarked(passage)
    if len(text) > LONGEST_SENTENCE:  # a table row can be
        text = text[:_EXCERPT].rsplit(" ", 1)[0] + "…"
    return DraftStatement(
        heading=heading, label=label, text=text, qualifiers=tuple(hedges(text)), cites=(passage.number,)
    )
