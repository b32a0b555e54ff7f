"""The terms that participants get, and their version numbers."""

from pathlib import Path
from urllib.parse import urlsplit

from sqlmodel import Session, col, select

from baseliner.errors import BaselinerError
from baseliner.kit import Protocol
from baseliner.language import LANGUAGES, tr
from baseliner.locations import shipped
from baseliner.policy import resolve_engine, rules_of, shipped_rule_files, study_rules
from baseliner.policy.rules import rule_files
from baseliner.study.folder import Study
from baseliner.study.layout import RULES, TEXTS
from baseliner.study.schema import ProtocolVersion
from baseliner.text import read_text

TEXT_NAMES = ("consent", "instructions", "practice")


def protocol_of(study: Study) -> Protocol:
    settings = study.settings
    browser = settings.browser
    own = {f"study/{name}": file for name, file in rule_files(study.folder / RULES).items()}
    files = shipped_rule_files(translation=browser.translation) | own
    engines = [resolve_engine(engine) for engine in browser.engines]
    listed = [each.url for each in engines] + settings.sitting.sites
    return Protocol(
        title=settings.study.title,
        contact=settings.study.contact,
        texts=texts_of(study),
        engines=engines,
        rules=rules_of(files) + study_rules(browser.allow, browser.block, study.study_id),
        rule_versions={name: file.version for name, file in files.items()},
        switches=[switch for file in files.values() for switch in file.switches],
        translation=browser.translation,
        screenshots=browser.screenshots,
        replay=settings.video.replay,
        stills=settings.video.stills,
        limit_s=settings.time.limit_minutes * 60,
        least_s=settings.time.minutes_before_giving_up * 60,
        monitor_input=settings.time.monitor_input,
        equipment_check=True,
        sites=list(dict.fromkeys(map(_home_page, listed))),
        questions=settings.questions,
    )


def text_files(study: Study, name: str) -> tuple[list[Path], list[Path]]:
    """The study's own and ours, in each language that there is."""
    own, ours = (
        [path for each in LANGUAGES if (path := folder / f"{name}.{each}.txt").is_file()]
        for folder in (study.folder / TEXTS, shipped("study_config", "texts"))
    )
    return own, ours


def texts_of(study: Study) -> dict[str, str]:
    """A study's own text replaces ours in every language, or some would agree to other words."""
    texts = {}
    for name in TEXT_NAMES:
        own, ours = text_files(study, name)
        for path in sorted((study.folder / TEXTS).glob("*")):
            is_meant = path.name.lower().startswith(name) and (path.suffix == ".txt" or not own)
            if is_meant and not any(map(path.samefile, own)):
                text = tr("{path} would not be shown. Name it {name}.en.txt or {name}.zh.txt.")
                raise BaselinerError(text.format(path=path, name=name))
        for path in own or ours:
            texts[path.stem] = read_text(path).text.strip()
            if not texts[path.stem] and name != "instructions":
                raise BaselinerError(tr("{path} is empty.").format(path=path))
    return texts


def _home_page(text: str) -> str:
    parts = urlsplit(text if "://" in text else f"https://{text.strip().lstrip('*.')}")
    return f"{parts.scheme}://{parts.netloc}/"


def current_protocol(study: Study, session: Session) -> tuple[int, Protocol]:
    """The terms as they stand, under a new version number if they have changed."""
    protocol = protocol_of(study)
    version = version_of(session, protocol)
    if session.get(ProtocolVersion, version) is None:
        session.add(ProtocolVersion(version=version, content=protocol.model_dump_json()))
        session.flush()
    return version, protocol


def version_of(session: Session, protocol: Protocol) -> int:
    """The number that these terms have, or would get."""
    newest_first = select(ProtocolVersion).order_by(col(ProtocolVersion.version).desc())
    if (latest := session.exec(newest_first.limit(1)).first()) is None:
        return 1
    is_same = (
        latest.content == protocol.model_dump_json()
        or Protocol.model_validate_json(latest.content) == protocol
    )
    return latest.version + (not is_same)


def protocol_history(study: Study) -> list[tuple[ProtocolVersion, list[str]]]:
    """Each version, with the terms in which it differs from the one before."""
    history: list[tuple[ProtocolVersion, list[str]]] = []
    before: Protocol | None = None
    with study.reading() as session:
        for each in session.exec(select(ProtocolVersion).order_by(col(ProtocolVersion.version))):
            terms = Protocol.model_validate_json(each.content)
            changed = [name for name, value in terms if before and getattr(before, name) != value]
            history.append((each, changed))
            before = terms
    return history
