"""Changing study.toml and the study's texts. A change that would not load is never written."""

import json
import re
from collections.abc import Mapping

import tomlkit
from sqlmodel import Session
from tomlkit.exceptions import TOMLKitError

from baseliner.errors import BaselinerError
from baseliner.files import atomic_file
from baseliner.language import LANGUAGES, tr
from baseliner.study.audit import Action, note
from baseliner.study.folder import Study
from baseliner.study.layout import SETTINGS, TEXTS
from baseliner.study.protocol import TEXT_NAMES
from baseliner.study.settings import changes_between, flattened, parse_settings


def change_settings(study: Study, changes: Mapping[str, object]) -> None:
    """By keys such as design.attempts_per_task. Comments and other keys stay as they are."""
    with study.writing() as session:
        known, document = flattened(study.settings), tomlkit.parse(study.settings_text)
        for key, value in changes.items():
            if key not in known:
                raise BaselinerError(tr("There is no setting {key}.").format(key=key))
            *tables, name = key.split(".")
            (document.setdefault(tables[0], {}) if tables else document)[name] = value
        _write(study, session, tomlkit.dumps(document))


def replace_settings(study: Study, text: str, based_on: str) -> None:
    """`based_on` is the text that was edited, so that nobody else's change is undone unseen."""
    with study.writing() as session:
        if study.settings_text != based_on:
            raise BaselinerError(tr("study.toml was changed while you were editing it."))
        _write(study, session, text)


def as_typed(value: object) -> str:
    if isinstance(value, list):
        has_commas = any("," in each for each in value)
        return json.dumps(value, ensure_ascii=False) if has_commas else ", ".join(value)
    return f"{value:g}" if isinstance(value, float) else str(value)


def typed_value(study: Study, key: str, text: str) -> object:
    """What was typed for a key in a box or on a command line."""
    present = flattened(study.settings).get(key, "")
    if isinstance(present, str):
        return text.strip()
    if isinstance(present, list) and not text.lstrip().startswith("["):
        return [each.strip() for each in re.split("[,，]", text) if each.strip()]
    try:
        return tomlkit.value(text.strip().lower() if isinstance(present, bool) else text.strip())
    except TOMLKitError as error:
        wanted = {bool: tr("true or false"), list: tr("a list")}.get(type(present), tr("a number"))
        message = tr("{key}: {text!r} is not {wanted}.")
        raise BaselinerError(
            message.format(key=f"{SETTINGS}: {key}", text=text, wanted=wanted)
        ) from error


def change_text(study: Study, name: str, texts: Mapping[str, str]) -> None:
    """The study's own words, by language. With none, the shipped ones return."""
    if name not in TEXT_NAMES or not texts.keys() <= LANGUAGES.keys():
        raise BaselinerError(f"The texts are {', '.join(TEXT_NAMES)}, each in en or zh.")
    with study.writing() as session:
        for language, text in texts.items():
            path = study.folder / TEXTS / f"{name}.{language}.txt"
            if text.strip():
                with atomic_file(path) as file:
                    file.write(f"{text.strip()}\n".encode())
            else:
                path.unlink(missing_ok=True)
        note(session, Action.CHANGED_TEXT, text=name, languages=list(texts))


def _write(study: Study, session: Session, text: str) -> None:
    parse_settings(text, SETTINGS)
    record = study.record(session)
    note(session, Action.CHANGED_SETTINGS, **changes_between(record.settings_seen, text))
    record.settings_seen = text
    with atomic_file(study.folder / SETTINGS) as file:
        file.write(text.encode())
