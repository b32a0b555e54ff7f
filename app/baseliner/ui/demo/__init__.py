"""The demo's windows."""

from baseliner.ui.demo.window import DemoWindow, run_demo

__all__ = ["DemoWindow", "run_demo"]
