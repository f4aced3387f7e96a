"""Every failure that a user can act on. Each says what happened and carries its remedy."""


class ResearchWikiError(Exception):
    def __init__(self, message: str, hint: str = "") -> None:
        # Both go into args, so that an error survives the trip back from a parser process.
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message


class InvalidRequest(ResearchWikiError):
    """The arguments ask for something that makes no sense."""


class ConfigError(ResearchWikiError):
    """A file in `config/` or `templates/`, or an environment variable, is wrong."""


class WorkspaceError(ResearchWikiError):
    """The workspace is missing, busy, damaged or of a newer format."""


class WorkspaceBusy(WorkspaceError):
    """Another command holds the lock."""


class PaperNotFound(ResearchWikiError):
    """The service answered, and does not have the work."""


class SourceUnavailable(ResearchWikiError):
    """The service gave no usable answer, so the work may well exist."""


class RefusedAddress(SourceUnavailable):
    """A link from someone else leads to a private address, or is not http(s)."""


class UnreadableFile(ResearchWikiError):
    """The file is empty, damaged, locked, of another kind or past a limit."""


class ModelError(ResearchWikiError):
    """One call gave no usable reply. A later call may."""


class ModelRefused(ModelError):
    """The model declined this text, and would again."""


class ModelUnusable(ModelError):
    """No call can succeed in this run: a bad key, a retired model, an empty account, a server that is down."""


class BudgetExceeded(ModelError):
    """The call was not made, because it could pass a spending cap."""
