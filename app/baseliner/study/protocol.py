"""The terms that participants get, and their version numbers."""

from sqlmodel import Session, col, select

from baseliner.kit import Protocol
from baseliner.locations import shipped
from baseliner.policy import resolve_engine, shipped_rules, study_rules
from baseliner.study.folder import Study
from baseliner.study.schema import ProtocolVersion
from baseliner.text import read_text


def current_protocol(study: Study, session: Session) -> tuple[int, Protocol]:
    """The terms as they stand, under a new version number if they have changed."""
    settings = study.settings
    rule_versions, rules = shipped_rules()
    texts = {}
    for default in sorted(shipped("study_config", "texts").glob("*.txt")):
        own = study.folder / "texts" / default.name
        texts[default.stem] = read_text(own if own.is_file() else default).text.strip()
    protocol = Protocol(
        title=settings.study.title,
        contact=settings.study.contact,
        texts=texts,
        engines=[resolve_engine(engine) for engine in settings.browser.engines],
        rules=rules + study_rules(settings.browser.allow, settings.browser.block, study.study_id),
        rule_versions=rule_versions,
    )
    newest_first = select(ProtocolVersion).order_by(col(ProtocolVersion.version).desc())
    latest = session.exec(newest_first).first()
    if latest is None or Protocol.model_validate_json(latest.content) != protocol:
        version = latest.version + 1 if latest else 1
        latest = ProtocolVersion(version=version, content=protocol.model_dump_json())
        session.add(latest)
        session.flush()
    return latest.version, protocol
