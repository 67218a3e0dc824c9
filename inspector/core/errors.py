"""Every failure that a user can cause or meet. Each message names the cause, and the place or the fix."""


class InspectorError(Exception):
    """The base that the page, the endpoints and the command line catch."""


class InputError(InspectorError, ValueError):
    """The text or request cannot be counted as it is."""


class PlacedError(InputError):
    """The input is broken at a place that an editor can mark. Lines and columns count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.line, self.column = line, column


class FieldError(InputError):
    """A field is missing or has the wrong type."""


class TooLargeError(InputError):
    """The input is past a stated limit."""


class TextTooLongError(TooLargeError):
    """Plain text past its limit."""


class LogError(InputError):
    """The input is a log, where one request was wanted."""


class FormatError(InputError):
    """The model's chat format refused the conversation."""


class RunawayTemplateError(InputError):
    """A template was stopped for taking too much time or memory."""


class UnknownModelError(InspectorError, LookupError):
    """No model has that name."""


class UncountableModelError(UnknownModelError):
    """The model exists, but its tokenizer is not published."""


class ModelUnavailableError(InspectorError):
    """The model's files cannot be had now."""
