"""arXiv's categories. Its API answers an unknown one with no papers and no error, so they are checked here."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from researchwiki.errors import ConfigError

# Those that take submissions, as in arXiv's own `arxiv-base`, which brings a web server with it and so is not used.
_SUBJECTS = {
    "astro-ph": "CO EP GA HE IM SR",
    "cond-mat": "dis-nn mes-hall mtrl-sci other quant-gas soft stat-mech str-el supr-con",
    "cs": "AI AR CC CE CG CL CR CV CY DB DC DL DM DS ET FL GL GR GT HC IR IT LG LO MA MM MS NA NE NI OH OS PF PL RO "
    "SC SD SE SI SY",
    "econ": "EM GN TH",
    "eess": "AS IV SP SY",
    "math": "AC AG AP AT CA CO CT CV DG DS FA GM GN GR GT HO IT KT LO MG MP NA NT OA OC PR QA RA RT SG SP ST",
    "nlin": "AO CD CG PS SI",
    "physics": "acc-ph ao-ph app-ph atm-clus atom-ph bio-ph chem-ph class-ph comp-ph data-an ed-ph flu-dyn gen-ph "
    "geo-ph hist-ph ins-det med-ph optics plasm-ph pop-ph soc-ph space-ph",
    "q-bio": "BM CB GN MN NC OT PE QM SC TO",
    "q-fin": "CP EC GN MF PM PR RM ST TR",
    "stat": "AP CO ME ML OT TH",
}
_UNDIVIDED = ("gr-qc", "hep-ex", "hep-lat", "hep-ph", "hep-th", "math-ph", "nucl-ex", "nucl-th", "quant-ph")
_CATEGORIES = [
    *(f"{archive}.{subject}" for archive, subjects in _SUBJECTS.items() for subject in subjects.split()),
    *_UNDIVIDED,
]
_SPELLINGS = (
    {name.lower(): name for name in _CATEGORIES}
    | {typed: f"{archive}.*" for archive in _SUBJECTS for typed in (archive, f"{archive}.*")}
    | {f"{archive}.*": archive for archive in _UNDIVIDED}
)
_SUGGESTIONS = 3
_WHERE = "under `feed.categories` in config/settings.yaml"


def category_names(categories: Sequence[str]) -> tuple[str, ...]:
    """As arXiv spells them: `CS.ai` is `cs.AI`, and `cs` is `cs.*`."""
    if not categories:
        raise ConfigError("The feed follows no category.", f"List some, such as [cs.AI, stat.ML], {_WHERE}.")
    if mistakes := unknown_categories(categories):
        raise ConfigError(mistakes, f"Correct that {_WHERE}. https://arxiv.org/category_taxonomy lists them all.")
    return tuple(sorted({_SPELLINGS[category.lower()] for category in categories}))


def unknown_categories(categories: Sequence[str]) -> str:
    """Names each that arXiv does not have, with the nearest that it has. Empty if there is none."""
    return " ".join(
        f"{category!r} is not an arXiv category. The nearest are {', '.join(_nearest(category.lower()))}."
        for category in categories
        if category.lower() not in _SPELLINGS
    )


def _nearest(typed: str) -> list[str]:
    def nearness(category: str) -> tuple[bool, float]:
        name = category.lower()
        has_subject = name.rpartition(".")[2] == typed.rpartition(".")[2]
        # Among names of two letters, swapped letters or the wrong archive say more than likeness does.
        return sorted(name) == sorted(typed), SequenceMatcher(None, typed, name).ratio() + has_subject / 4

    return sorted(_CATEGORIES, key=nearness, reverse=True)[:_SUGGESTIONS]
