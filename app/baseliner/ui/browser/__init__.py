"""The study's browser. It enforces a policy and reports what happens; it stores nothing itself."""

from baseliner.ui.browser.browser import Browser

__all__ = ["Browser"]
