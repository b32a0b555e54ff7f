"""Finding out whether a computer can do a kit. It opens no kit, journal or study."""

from baseliner.doctor.checks import Check, Status, Topic
from baseliner.doctor.examination import examine
from baseliner.doctor.support import default_support_file, write_support_file

__all__ = ["Check", "Status", "Topic", "default_support_file", "examine", "write_support_file"]
