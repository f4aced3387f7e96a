"""Architectural Overview: sentences that say how this work is built."""

import re

from researchwiki.text.sections import Role
from researchwiki.write.extractive.choose import Chooser
from researchwiki.write.extractive.cues import Cues, any_name, count_distinct, phrase
from researchwiki.write.extractive.readable import CITATION
from researchwiki.write.extractive.sentences import Sentence, gist_of

_FLOOR, _WANTED, _LIMIT = 4.5, 3, 5

_PLACE: dict[Role, float] = {"abstract": 3, "method": 1.5, "other": 0.7, "introduction": 0.7, "setup": 0.5}
_BUILDS = phrase(
    r"consists? of|consisting of|compos(ed|es) of|compris|(is|are) (\w+ )?(based|built) (on|upon)|made up of"
    r"|builds? (up)?on|(is|are|was|were) (\w+ )?(trained|fine-?tuned|pre-?trained|initiali[sz]ed|implemented"
    r"|optimi[sz]ed|model+ed|grown|measured|performed|synthesi[sz]ed|prepared|computed|analy[sz]ed|carried out) "
    r"(with|using|on|from|by|as|in|via|to)\b|we (\w+ )?(us(e|ed)|employ|adopt|train|fine-?tun|pre-?train|implement"
    r"|optimi[sz]|buil[dt]|appl(y|ied)|leverag|utili[sz]|combin|formulat|model|parametri|parameteri|initiali|design"
    r"|replac|augment|minimi|maximi|construct|add\b)|(uses|employs|combines|leverages|utili[sz]es|integrates|adopts"
    r"|encodes|maps|decomposes|interleaves|maintains|freezes|injects|retrieves|learns|trains|optimi[sz]es|couples"
    r"|introduces|routes|converts|generates|selects)\b|(key|core|main|central) (idea|insight|component)"
    r"|采用|使用|構成|用い|사용|구성"
)
# How a study, a proof or a survey goes about its work, where nothing is built.
_PROCEEDS = phrase(
    r"we (\w+ )?(introduc|propos|develop|defin|deriv|reformulat|decompos|sampl|prompt|generat|collect|curat|comput"
    r"|measur|vary|control|classif|categori[sz]|organi[sz]|fit\b|simulat|solv|reduc|extend|treat|represent|encod|ask)"
    r"|(our|the) (\w+ )?(approach|method|proof|strategy|idea|procedure|technique) (is|relies|rests|involves|works)"
)
_PARTS = phrase(
    r"encoder|decoder|transformer|attention|layer|embedding|loss|objective|optimi[sz]er|retriever|generator"
    r"|classifier|policy|reward|module|component|network|backbone|architecture|framework|pipeline|stage|planner"
    r"|executor|verifier|memory|index|gradient|likelihood|entropy|reinforcement|supervised|distill|search|controller"
    r"|convolution|recurrent|regression|estimator|algorithm|matri[xc]|graph|critic|rout(er|ing)|token|spectro"
    r"|microscop|diffract|simulat|assay"
)
_QUALITY = Cues(
    (
        1.5,
        r"consists? of|consisting of|composed of|compris|(key|core|main|central) idea|(two|three|four|five) (\w+ )?"
        r"(components|modules|stages|steps|phases|parts|agents|models)",
    ),
    (1.0, r"^as (shown|illustrated|depicted) in fig(ure|\.) ?[12]\b|at a high level|overview"),
    (1.0, r"loss\b|objective\b|architecture|backbone|base model"),
    (
        -3.0,
        r"outperform|state[- ]of[- ]the[- ]art|we (\w+ )?(find|found|observe|show|report)|results? (show|suggest)|\d%",
    ),
    (
        -2.5,
        r"baselines?\b|(prior|previous|existing|recent|traditional|conventional|most|many) (\w+ )?(work|method"
        r"|approach|stud|model)",
    ),
    (
        -2.0,
        r"learning rate|batch size|epochs|warm-?up|dropout|temperature (of|to|=)|hyper-?param|set to|weight decay"
        r"|seeds?\b|gpus?\b",
    ),
    (-1.5, r"evaluat|benchmark|dataset|compar(e|ison)|metric|test set|ablation|experiment"),
    (-1.5, r"(could|might|would|may|future|typically|often|usually)\b|for example|for instance|this example|we can\b"),
    (-1.5, r"^(although|while|since|unlike|like|now that)\b|as we will"),
    (-3.0, r"to (denote|refer to|indicate)|we denote|denoted|notation"),
)
_WORK = r"(?:approach|method|framework|system|algorithm|architecture|pipeline)"
# Verbs that tell how well a thing does, and not how it works.
_NOT_MECHANISM = (
    r"achiev|outperf|improv|perform|surpass|show|demonstrat|yield|reach|attain|obtain|exhibit|offer|remain|match"
    r"|beat|exceed|reduc|increas|enhanc|boost|deliver|result"
    r"|generali|succe|fail|scor|establish|provid|models|agents|works|does|sets"
)
_NAME = re.compile(r"(?<=[ (])(?:[A-Z]\w*[A-Z\d][\w.-]*|[A-Z][a-z]{2,}(?! et al| \d|,| and [A-Z]))")


def choose_architecture(prose: list[Sentence], own_names: tuple[str, ...], chooser: Chooser) -> list[Sentence]:
    gist = gist_of(prose)
    subject = rf"(?:{any_name(own_names).pattern}|\b(?:our|the proposed|the) (?:\w+ )?{_WORK})"
    acts = re.compile(rf"{subject} (?:\w+ly |first |then )?(?!{_NOT_MECHANISM})[a-z]{{3,}}s\b", re.IGNORECASE)

    def score(sentence: Sentence) -> float:
        if sentence.role not in _PLACE or sentence.background:
            return 0
        if (sentence.own or sentence.role == "abstract") and acts.search(sentence.text):
            return 1.2 + _score(sentence, gist)
        if _BUILDS.search(sentence.lowered):
            return _score(sentence, gist)
        return _score(sentence, gist) - 0.8 if _PROCEEDS.search(sentence.lowered) else 0

    return chooser.best(prose, score, floor=_FLOOR, limit=_LIMIT, wanted=_WANTED)


def _score(sentence: Sentence, gist: frozenset[str]) -> float:
    parts = count_distinct(_PARTS, sentence.lowered, at_most=3)
    names = count_distinct(_NAME, sentence.text, at_most=2)
    # Without "we" or the work's name, an introduction is likely to be describing someone else's method.
    voice = 1.2 if sentence.own else -2 if sentence.role == "introduction" else 0
    if not sentence.own and CITATION.search(sentence.text):
        voice -= 2
    overview = 1 / (1 + sentence.depth / 3) if sentence.role == "method" else 0
    central = 0 if sentence.role == "abstract" else 0.2 * min(len(sentence.topic & gist), 7)
    detail = 0.7 * parts + 0.4 * names if parts or names else -1
    return 0.5 + _PLACE[sentence.role] + voice + overview + central + detail + _QUALITY.score(sentence.lowered)
