"""The errors that bad input raises."""


class ExactDPError(Exception):
    """Base of every error that bad input raises. The message names the cause and the next step."""


class LimitError(ExactDPError):
    """The input is past a stated limit."""


class UndefinedError(ExactDPError):
    """An expression has no real value at the point asked for."""


class PrecisionError(ExactDPError):
    """Neither the highest precision nor exact algebra settles a value."""


class CertificateError(ExactDPError):
    """A certificate is malformed, or does not show what it states."""
