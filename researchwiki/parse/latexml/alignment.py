"""Finds each part of a page in the PDF: first those that cannot be mistaken, then the others beside them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from researchwiki.parse.latexml.matching import Pairs, Run, Wanted, common_runs, match, match_whole
from researchwiki.parse.latexml.mending import mended
from researchwiki.parse.latexml.parts import ERROR, Part
from researchwiki.parse.latexml.printed import Print, letters_of

# In letters.
_SHORT = 40
_REACH = 8000
_LEAST_FOUND = 0.4  # of a text; less is another text that shares a phrase
_EQUATION_GAP = 18  # points; a page number or a footnote is further off


def align(parts: Sequence[Part], pdf: Print) -> None:
    """Fills in `printed` and the boxes of cells, and mends the errors in the text."""
    near = 0
    for part in parts:
        if part.kind not in ("heading", "table", "equation") and len(letters_of(part.text)) >= _SHORT:
            _place_text(part, pdf, near)
            near = pdf.starts[part.printed[-1][1]] if part.printed and not part.floats else near
    for part, (start, _) in zip(parts, _windows(parts, pdf), strict=True):
        if part.kind == "table":
            captions = [caption.printed[0][1] for caption in part.captions if caption.printed]
            _place_table(part, pdf, pdf.starts[captions[-1] if captions else start])
    for part, (start, end) in zip(parts, _windows(parts, pdf), strict=True):
        if not part.printed and part.kind not in ("table", "equation"):
            _place_text(part, pdf, pdf.starts[end if part.kind == "heading" else start])
    for part, (start, end) in zip(parts, _windows(parts, pdf), strict=True):
        if part.kind == "equation" or (not part.printed and "$" in part.text and not part.floats):
            _place_equation(part, pdf, start, end)


def _windows(parts: Sequence[Part], pdf: Print) -> list[tuple[int, int]]:
    """For each part, the words between its nearest neighbours that have been found. Floats keep among themselves."""
    starts, ends = [], []
    last = {False: 0, True: 0}
    for part in parts:
        starts.append(last[part.floats])
        if part.printed:
            last |= dict.fromkeys({True, part.floats}, part.printed[-1][1] + 1)
    last = dict.fromkeys(last, len(pdf.words))
    for part in reversed(parts):
        ends.append(last[part.floats])
        if part.printed:
            last |= dict.fromkeys({True, part.floats}, part.printed[0][1])
    return list(zip(starts, reversed(ends), strict=True))


def _find(texts: list[str], pdf: Print, near: int, *, is_short: bool) -> tuple[list[str], Wanted, Pairs]:
    def look(wanted: Wanted) -> Pairs:
        pairs = (match_whole(wanted, pdf, near, _REACH) if is_short else {}) or match(wanted, pdf, near)
        found = sum(len(pdf.of_word[word]) for word in pairs if not pdf.claimed[word])
        is_astray = is_short and pairs and abs(pdf.starts[min(pairs)] - near) > _REACH
        return pairs if found >= _LEAST_FOUND * len(wanted.letters) and not is_astray else {}

    pairs = look(wanted := Wanted(texts))
    if pairs and any(map(ERROR.search, texts)):
        texts = mended(texts, wanted, pairs, pdf)
        pairs = look(wanted := Wanted(texts))
    pdf.claim(pairs)
    return texts, wanted, pairs


def _place_text(part: Part, pdf: Print, near: int) -> None:
    is_short = part.kind == "heading" or len(letters_of(part.text)) < _SHORT
    (part.text,), wanted, pairs = _find([part.text], pdf, near, is_short=is_short)
    if not pairs and part.kind == "heading":  # the page has "Appendix C" where the PDF has "C"
        name, _, rest = part.text.partition(" ")
        _, wanted, pairs = _find([f"{' ' * len(name)} {rest}"], pdf, near, is_short=True)
    offset = -1
    for word, place in pairs.items():
        number = wanted.word_at[place]
        token = wanted.tokens[number]
        offset = min(max(offset + 1, token.start + place - wanted.starts[number]), token.start + len(token.text) - 1)
        part.printed.append((offset, word))


def _place_table(part: Part, pdf: Print, near: int) -> None:
    cells = [cell for row in part.grid for cell in row]
    texts, wanted, pairs = _find([cell.text for cell in cells], pdf, near, is_short=False)
    words: defaultdict[int, list[int]] = defaultdict(list)
    for word, place in pairs.items():
        if pdf.of_word[word]:
            words[wanted.tokens[wanted.word_at[place]].cell].append(word)
    placed = []
    for number, (cell, text) in enumerate(zip(cells, texts, strict=True)):
        own = Wanted([text])
        found = words[number] if _spell(words[number], own.letters, pdf) else []
        if not found and pairs:  # a cell that spans rows is set out of turn
            found = list(match_whole(own, pdf, pdf.starts[min(pairs)], len(wanted.letters) + _SHORT))
            pdf.claim(found)
        page, box = pdf.piece(found) if found else (None, None)
        placed.append(replace(cell, text=text, page=page, box=box))
    remaining = iter(placed)
    part.grid = [[next(remaining) for _ in row] for row in part.grid]
    part.printed = [(0, word) for word in pairs]


def _spell(words: list[int], letters: str, pdf: Print) -> bool:
    """A number's box must be on that number. Longer text may differ a little."""
    printed = "".join(pdf.of_word[word] for word in words)
    return bool(words) and (printed == letters or (not letters.isdigit() and 0.7 < len(printed) / len(letters) < 1.4))


def _place_equation(part: Part, pdf: Print, start: int, end: int) -> None:
    """Its letters are too few and too shuffled to be looked up, but it is among what is left between its neighbours."""
    letters = Wanted([part.text]).letters
    if not 0 < pdf.starts[end] - pdf.starts[start] < 2 * _REACH:
        end = min(len(pdf.words), start + len(letters) + _SHORT)
    best, most = range(0), _LEAST_FOUND * len(letters)
    for words in _free_stretches(pdf, start, end):
        first, last = pdf.starts[words.start], pdf.starts[words.stop]
        theirs = pdf.letters[first : min(last, first + len(letters) * 3 // 2 + _SHORT // 4)]
        runs = common_runs(letters, theirs, Run(0, first, 0))
        is_alone = last - first < 1.3 * len(letters) + 6
        shared = (Counter(letters) & Counter(theirs)).total() if is_alone else sum(run.size for run in runs)
        if shared > most:
            best, most = words if is_alone else _whole_lines(runs, words, pdf), 1.2 * shared
    pdf.claim(best)
    part.printed = [(0, word) for word in best]


def _free_stretches(pdf: Print, start: int, end: int) -> Iterator[range]:
    """Runs of words that no part has claimed, each on one page and with no wide gap."""
    for (_, is_claimed), group in groupby(range(start, end), lambda word: (pdf.words[word].page, pdf.claimed[word])):
        if is_claimed:
            continue
        words = list(group)
        first, lowest = words[0], pdf.words[words[0]].box[3]
        for word in words:
            _, top, _, bottom = pdf.words[word].box
            if top - lowest > _EQUATION_GAP:
                yield range(first, word)
                first = word
            lowest = max(lowest, bottom)
        yield range(first, words[-1] + 1)


def _whole_lines(runs: list[Run], words: range, pdf: Print) -> range:
    sure = [run for run in runs if run.size > 1] or runs
    first, last = pdf.word_at[sure[0].theirs], pdf.word_at[sure[-1].theirs + sure[-1].size - 1]
    while first - 1 in words and pdf.follows_on_line(first - 1, first):
        first -= 1
    while last + 1 in words and pdf.follows_on_line(last, last + 1):
        last += 1
    return range(first, last + 1)
