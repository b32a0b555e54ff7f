"""The study's folder."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from nacl.signing import SigningKey
from sqlmodel import Session, select

from baseliner.errors import BaselinerError
from baseliner.files import atomic_file, staged_folder
from baseliner.ids import file_name_part, new_id
from baseliner.language import tr
from baseliner.study.audit import Action, note
from baseliner.study.backups import Backup, DamagedStudyError, Occasion, backups_in, make_backup
from baseliner.study.database import Database
from baseliner.study.layout import DATABASE, KEY, SETTINGS
from baseliner.study.schema import Participant, StudyRecord
from baseliner.study.settings import Settings, changes_between, parse_settings, preset_path
from baseliner.study.withdrawals import Withdrawals
from baseliner.text import read_text


class Study:
    def __init__(self, folder: Path, via: str = "python"):
        """`via` names the interface, for the audit log."""
        self.folder = folder.resolve()
        if not (self.folder / DATABASE).is_file():
            text = tr("{folder} is not a study: it has no {name}.")
            text = text.format(folder=folder, name=DATABASE)
            if backups_in(self.folder):
                raise DamagedStudyError(text)
            raise BaselinerError(text, hint="`baseliner init` makes one.")
        self._database = Database(self.folder / DATABASE, via)
        self._database.bring_up_to_date()
        with self.reading() as session:
            record = self.record(session)
        self.study_id, self.public_key = record.study_id, record.public_key
        self.videos = self.folder / "videos"
        self.withdrawals = Withdrawals(self.folder, self.study_id)
        self.heed_withdrawals()

    @classmethod
    def create(cls, folder: Path, protocol: str = "default", via: str = "python") -> "Study":
        preset = preset_path(protocol)
        for name in (DATABASE, KEY, SETTINGS):
            if (folder / name).exists():
                text = tr("{folder} already holds a study ({name}). It was left alone.")
                raise BaselinerError(text.format(folder=folder, name=name))
        key = SigningKey.generate()
        with staged_folder(folder) as staging:
            (staging / SETTINGS).write_bytes(preset.read_bytes())
            with atomic_file(staging / KEY) as file:
                file.write(bytes(key).hex().encode() + b"\n")
            (staging / KEY).chmod(0o600)
            database = Database(staging / DATABASE, via)
            database.create()
            with database.transaction(write=True) as session:
                session.add(StudyRecord(study_id=new_id(), public_key=bytes(key.verify_key)))
                note(session, Action.CREATED, preset=preset.stem)
        study = cls(folder, via)
        with study.writing():
            return study

    @staticmethod
    def record(session: Session) -> StudyRecord:
        return session.exec(select(StudyRecord)).one()

    @property
    def settings_text(self) -> str:
        """Read afresh each time, since the coordinator edits the file by hand."""
        return read_text(self.folder / SETTINGS).text

    @property
    def settings(self) -> Settings:
        return parse_settings(self.settings_text, self.folder / SETTINGS)

    @cached_property
    def key(self) -> SigningKey:
        path = self.folder / KEY
        text = tr(
            "{path} is missing, damaged or another study's. No results file opens without it."
        )
        unusable = DamagedStudyError(text.format(path=path))
        try:
            key = SigningKey(bytes.fromhex(path.read_text(encoding="ascii")))
        except (OSError, ValueError) as error:
            raise unusable from error
        if bytes(key.verify_key) != self.public_key:
            raise unusable
        return key

    def heed_withdrawals(self) -> None:
        if not (noted := self.withdrawals.noted()):
            return
        with self.reading() as session:
            heeded = session.exec(select(Participant.participant_id).where(Participant.withdrew))
            unheeded = sorted(set(noted) - set(heeded))
        for participant_id in unheeded:
            with self.writing() as session:
                # If the database is from before them, this keeps their pseudonym from a newcomer.
                person = session.get(Participant, participant_id) or Participant(
                    participant_id=participant_id
                )
                person.withdrew = person.dropped_out = True
                session.add(person)
                note(session, Action.NOTED_WITHDRAWAL, participant_id)

    def back_up(self, occasion: Occasion = Occasion.ASKED) -> Backup:
        self.key  # noqa: B018 - a backup without the key would be none
        with self.writing() as session:
            backup = make_backup(self.folder, occasion)
            if occasion == Occasion.ASKED:
                note(session, Action.BACKED_UP, backup=backup.number)
        return backup

    def reading(self) -> AbstractContextManager[Session]:
        return self._database.transaction(write=False)

    @contextmanager
    def writing(self, other: Path | None = None) -> Iterator[Session]:
        """`other` is a second database, to be attached under that name."""
        with self._database.transaction(write=True, other=other) as session:
            self._note_edits_by_hand(session)
            yield session

    def _note_edits_by_hand(self, session: Session) -> None:
        with suppress(OSError, BaselinerError):  # Whatever needs the settings says what is wrong.
            text, record = self.settings_text, self.record(session)
            if text != record.settings_seen:
                changes = changes_between(record.settings_seen, text)
                if changes and record.settings_seen:
                    note(session, Action.EDITED_BY_HAND, **changes)
                record.settings_seen = text

    def video_path(self, sha256: str) -> Path:
        return self.videos / f"{self.video_name(sha256)}.mp4"

    @staticmethod
    def video_name(sha256: str) -> str:
        return sha256[:24]

    def screenshots(self, participant_id: str) -> Path:
        return self.folder / "screenshots" / file_name_part(participant_id)

    def archive(self, *, simulated: bool) -> Path:
        """Where results files are kept as they came."""
        return self.folder / ("simulated-results" if simulated else "results")
