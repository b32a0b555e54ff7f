"""Start videos, from the coordinator's folder to files that are safe to put in a kit."""

from baseliner.video.library import VideoFolder, add_video
from baseliner.video.prepare import UnusableVideoError

__all__ = ["UnusableVideoError", "VideoFolder", "add_video"]
