"""Text on its way to a terminal, which would act on the control characters in a user's names."""

import re
import sys

LINES = 24
COLUMNS = 100

# All controls but the line feed, and the marks that reorder the rest of a line.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def visible(text: str, encoding: str = "utf-8") -> str:
    r"""`text` with escapes in place of control characters, and of those that `encoding` lacks.

    Examples
    --------
    >>> print(visible("a\x1b[2J \u0142", "cp1252"))
    a\x1b[2J \u0142
    """
    shown = _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def say(message: str) -> None:
    """Print `message` on standard error."""
    print(visible(message), file=sys.stderr, flush=True)
