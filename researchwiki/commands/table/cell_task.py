"""The one task that asks a paper all the questions that it has not answered yet."""

from collections.abc import Sequence
from itertools import zip_longest

from researchwiki.domain.base import Value
from researchwiki.domain.draft import DraftStatement, Paper, Passage
from researchwiki.hashing import sha256
from researchwiki.llm.prompts import TablePrompts, fill
from researchwiki.llm.schemas import TEXT, WHOLE_NUMBER, list_of, object_of
from researchwiki.llm.showing import as_data, opening_lines, show_source
from researchwiki.llm.task import Json, Task
from researchwiki.llm.tokens import estimate_tokens
from researchwiki.search.paper_passages import PaperPassages
from researchwiki.write.model import excerpt
from researchwiki.write.model.reply import read_statements

MOST_CITES = 6

_SOUGHT = 20  # passages for each question, of a paper that is too long to show whole
_SOUGHT_SHARE = 0.4  # of the room
_AROUND_THE_TEXT = 200  # tokens of the schema and the tags
_CELL = object_of(number=WHOLE_NUMBER, cites=list_of(WHOLE_NUMBER, MOST_CITES), text=TEXT)


class _Numbered(Value):
    number: int


class _Cells(Value):
    cells: list[_Numbered]


def cell_task(
    paper: Paper, questions: Sequence[str], prompts: TablePrompts, tokens: int, folder: str
) -> tuple[Task, list[Passage]]:
    """With the passages that it shows. `folder` is where the reply is stored."""
    asked = "\n".join(f"{number}. {as_data(question)}" for number, question in enumerate(questions, 1))
    fixed = estimate_tokens("".join([prompts.system, prompts.user, asked, *opening_lines(paper)])) + _AROUND_THE_TEXT
    shown = _shown(paper, questions, tokens - fixed)
    prompt = fill(prompts.user, source=show_source(paper, shown), questions=asked, count=len(questions))
    schema = object_of(cells=list_of(_CELL, len(questions), least=len(questions)))
    fingerprint = sha256(prompts.system + prompts.user)
    return Task("table", folder, prompts.system, prompt, schema, fingerprint, paper.private, (paper.id,)), shown


def read_cells(count: int, reply: Json) -> list[DraftStatement | None]:
    """In the order of the questions, with None where the paper does not say."""
    numbers = [cell.number for cell in _Cells.model_validate(reply).cells]
    if sorted(numbers) != list(range(1, count + 1)):
        raise ValueError(f"it does not give one cell for each of the numbers 1 to {count}")
    cells = (reply["cells"][numbers.index(number)] for number in range(1, count + 1))
    return [next(iter(read_statements({"tldr": [cell]}, "tldr")), None) for cell in cells]


def _shown(paper: Paper, questions: Sequence[str], room: int) -> list[Passage]:
    """Of a long paper: what a search finds for each question, wherever it stands, and then what a writer would read."""
    if excerpt.size(whole := excerpt.citable(paper)) <= room:
        return whole
    finder = PaperPassages(paper)
    ranks = zip_longest(*(finder.best(question, _SOUGHT) for question in questions))
    sought = [found.passage for rank in ranks for found in rank if found]
    return excerpt.choose(paper, room, first=excerpt.choose(paper, int(room * _SOUGHT_SHARE), first=sought))
