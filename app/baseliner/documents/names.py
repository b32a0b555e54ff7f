"""File names that a site or an archive chose, made legal on every system."""

import re

# File systems allow a name 255 bytes, and Windows a whole path 260 characters.
_MAX_LENGTH, _KEPT_END = 60, 20


def safe_name(name: str) -> str:
    """Without its folders. A long one keeps its start, and the end that has its date or type."""
    last = re.split(r"[/\\]", name)[-1]
    if len(last) > _MAX_LENGTH:
        last = f"{last[: _MAX_LENGTH - _KEPT_END - 1]}~{last[-_KEPT_END:]}"
    legal = re.sub(r'[<>:"|?*\x00-\x1f]', "_", last).strip(". ") or "file"
    return re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", "_", legal)
