"""A whole small study that runs offline."""

from baseliner.demo.study import YOU, Demo

__all__ = ["YOU", "Demo"]
