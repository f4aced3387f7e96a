"""File names that Obsidian can link to and that Windows and macOS accept."""

import re
import unicodedata

from slugify import slugify

_DEVICES = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?=\.|$)", re.IGNORECASE)
_SPELT_OUT = ((r"(?<=\w)#", " sharp"), (r"\s*:\s+", " - "), (r"[:/\\|]", "-"), (r'["?*<>#^\[\]`$%{}=~]', ""))
_LONGEST_BYTES = 120  # leaves room for the vault's folder within the 260 characters of a Windows path


def page_name(title: str) -> str:
    name = "".join(c for c in unicodedata.normalize("NFC", " ".join(title.split())) if c.isprintable())
    for pattern, replacement in _SPELT_OUT:
        name = re.sub(pattern, replacement, name)
    name = " ".join(name.split())
    if len(name.encode()) > _LONGEST_BYTES:
        name = name.encode()[:_LONGEST_BYTES].decode(errors="ignore")
        name = name.rpartition(" ")[0] if " " in name[len(name) // 2 :] else name
    # Obsidian would read a link to `README.md` as one to `README`.
    name = re.sub(r"\.(md|pdf|png|base|canvas)$", r" \1", name.strip(" .-"), flags=re.IGNORECASE)
    return _DEVICES.sub(r"\1 (page)", name, count=1) if _DEVICES.match(name) else name or "Untitled"


def slug(title: str, length: int = 64) -> str:
    text = slugify(title[:1000], max_length=length, word_boundary=True, save_order=True) or "untitled"
    return f"{text}-source" if _DEVICES.match(text) else text


def folded(name: str) -> str:
    """Equal for two names that some file system or sync tool would take for one."""
    if name.isascii():
        return name.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
