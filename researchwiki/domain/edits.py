"""What is remembered of the reader's edits of a page."""

from researchwiki.domain.base import Value


class Offer(Value):
    """Our new version of a block that the reader had changed."""

    section: str
    theirs: str
    ours: str


class Overruled(Value):
    """A block that the reader changed or deleted and that we no longer render. It must not come back."""

    section: str
    text: str
    theirs: str = ""  # what they changed it to, which takes its place again when we render it again
