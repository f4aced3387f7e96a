"""Statements and their quotes as a judge reads them. A quote that several cite is shown once, to spare tokens."""

from collections.abc import Collection, Iterator, Sequence

from researchwiki.domain.document import CELL_SEPARATOR
from researchwiki.llm.showing import as_data, table_lines, title_line
from researchwiki.text.plain import shortened
from researchwiki.verify.assertions import Assertion, Quote

_LONGEST_NEIGHBOUR = 180  # characters


def quotes_as_shown(assertions: Sequence[Assertion]) -> list[Quote]:
    """Q1 first."""
    quotes = list(dict.fromkeys(quote for assertion in assertions for quote in assertion.quotes))
    titles = list(dict.fromkeys(quote.title for quote in quotes))
    return sorted(quotes, key=lambda quote: (titles.index(quote.title), quote.place))


def show_assertions(assertions: Sequence[Assertion]) -> str:
    quotes = quotes_as_shown(assertions)
    numbers = {quote: number for number, quote in enumerate(quotes, 1)}
    main = {assertion.quotes[0] for assertion in assertions if assertion.quotes}
    lines = ["<source>", *_quote_lines(quotes, main), "</source>", "", "<statements>"]
    for number, assertion in enumerate(assertions, 1):
        cited = " ".join(dict.fromkeys(f"Q{numbers[quote]}" for quote in assertion.quotes))
        lines.append(f"{number}. ({cited}) {as_data(assertion.text)}")
        if assertion.objections:
            lines.append(f"   Objection: {as_data('; '.join(assertion.objections))}")
    return "\n".join([*lines, "</statements>"])


def _quote_lines(quotes: Sequence[Quote], main: Collection[Quote]) -> Iterator[str]:
    """A sentence comes with its neighbours if it is the main quote of a statement."""
    shown = {(quote.title, quote.evidence.quote) for quote in quotes}
    previous: Quote | None = None

    def neighbour(title: str, text: str) -> Iterator[str]:
        if text and (title, text) not in shown:
            shown.add((title, text))
            yield f"~ {as_data(shortened(text.strip(CELL_SEPARATOR), _LONGEST_NEIGHBOUR))}"

    for number, quote in enumerate(quotes, 1):
        evidence = quote.evidence
        if previous is None or quote.title != previous.title:
            previous = None
            yield title_line(quote.title or "not given")
        if evidence.section and (previous is None or evidence.section != previous.evidence.section):
            yield f"## {as_data(' > '.join(evidence.section))}"
        if evidence.header and (previous is None or evidence.block != previous.evidence.block):
            yield table_lines(evidence.caption, evidence.header)
        yield from neighbour(quote.title, quote.before if quote in main or evidence.header else "")
        yield f"Q{number} {as_data(evidence.quote)}"
        yield from neighbour(quote.title, quote.after if quote in main else "")
        previous = quote
