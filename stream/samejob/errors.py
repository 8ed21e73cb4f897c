"""The failures that a user can act on."""


class SamejobError(Exception):
    """Its message names the cause; the command line prints it without a traceback."""


class BadPosting(SamejobError, ValueError):
    """A row or message that cannot be scored."""

    def __init__(self, cause: str, field: str | None = None) -> None:
        super().__init__(cause, field)
        self.cause = cause
        self.field = field

    def __str__(self) -> str:
        return f"{self.field}: {self.cause}" if self.field else self.cause
