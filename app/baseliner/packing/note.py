"""The note that goes with each kit, for someone who has never seen Baseliner."""

from pathlib import Path
from string import Template

from baseliner.kit import Manifest
from baseliner.study import Study
from baseliner.study.protocol import text_files
from baseliner.text import read_text

SUFFIX = ".how-to-start.txt"


def note_template(study: Study) -> Template:
    """In every language, since a study does not know who reads which, unless it has its own."""
    own, ours = text_files(study, "start")
    texts = (read_text(path).text for path in own or ours)
    return Template(f"\n\n{'-' * 40}\n\n".join(map(str.strip, texts)) + "\n")


def write_note(template: Template, manifest: Manifest, kit_files: list[Path]) -> None:
    text = template.safe_substitute(
        title=manifest.protocol.title,
        contact=manifest.protocol.contact or "-",
        participant=manifest.participant_id,
        kit=", ".join(each.name for each in kit_files),
    )
    name = kit_files[0].name.partition(".")[0] + SUFFIX
    # The mark and the line ends are for Notepad and for chat programs' previews.
    kit_files[0].with_name(name).write_text(text, encoding="utf-8-sig", newline="\r\n")
