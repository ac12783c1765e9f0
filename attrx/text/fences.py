"""Which lines belong to a fenced code block: the one thing about a line that depends on the lines before it."""

import re

_FENCE = re.compile(r"[ \t>]*+(?:[-*+] +|\d+[.)] +)?(`{3,}+(?!.*`)|~{3,}+)(.*)")


class Fences:
    def __init__(self) -> None:
        self._open = ""

    def is_code(self, line: str) -> bool:
        """Call once for each line, in order."""
        fence = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if not fence:
            return bool(self._open)
        if not self._open:
            self._open = fence[1]
        elif fence[1].startswith(self._open) and not fence[2].strip():
            self._open = ""
        return True
