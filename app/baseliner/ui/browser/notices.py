"""What a tab shows in place of a page: a block, a failure or a request to sign in."""

from collections.abc import Callable, Mapping

from PySide6.QtWebEngineCore import QWebEngineLoadingInfo
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from baseliner.language import tr_recorded
from baseliner.ui import theme
from baseliner.ui.widgets import button, centred, excerpt, label, picture, row

Action = Callable[[], object]
_Domain = QWebEngineLoadingInfo.ErrorDomain


class Notice(QFrame):
    title = ""

    def fill(
        self, icon: str, title: str, text: str, actions: Mapping[str, Action], *inputs: QWidget
    ) -> None:
        self.setProperty("role", "sheet")
        self.title, self.text = title, label(text, copyable=True)
        self.buttons = [button(name, action) for name, action in actions.items()]
        colour = theme.BAD if "alert" in icon else theme.MUTED
        top = picture(icon, colour), label(title, "title"), self.text
        self.setLayout(centred(*top, *inputs, row(*self.buttons, None), role=""))


class BlockNotice(Notice):
    def __init__(self, url: str, reason: str, back: Action, report: Callable[[str], object]):
        super().__init__()
        self._report = report
        self.comment = QLineEdit(placeholderText=self.tr("What did you need it for? (optional)"))
        self.comment.returnPressed.connect(self._on_report)
        self.comment.hide()
        actions = {self.tr("Go back"): back, self.tr("Report a wrong block"): self._on_report}
        text = f"{excerpt(url, max_lines=3)}\n\n{tr_recorded(reason)}"
        title = self.tr("This address is blocked")
        self.fill("shield-alert-outline", title, text, actions, self.comment)

    def _on_report(self) -> None:
        if self.comment.isHidden():
            self.comment.show()
            self.comment.setFocus()
            self.buttons[1].setText(self.tr("Send the report"))
            return
        self._report(self.comment.text().strip())
        self.comment.setEnabled(False)
        self.buttons[1].setEnabled(False)
        self.buttons[1].setText(self.tr("Saved. It goes with your results."))


class FailureNotice(Notice):
    def __init__(self, info: QWebEngineLoadingInfo, retry: Action, overrule: Action | None):
        super().__init__()
        actions = {self.tr("Try again"): retry}
        icon, title = "web-off", self.tr("This page cannot be reached")
        if info.errorDomain() == _Domain.CertificateErrorDomain:
            icon, title = "lock-alert-outline", self.tr("This connection is not private")
            if overrule:
                actions[self.tr("Continue anyway")] = overrule
        code = info.errorString().removeprefix("net::")
        text = f"{excerpt(info.url().toDisplayString(), max_lines=3)}\n\n{self._cause(code)}"
        self.fill(icon, title, f"{text}\n\n{code}", actions)

    def _cause(self, code: str) -> str:
        causes = {
            "CACHE_MISS": self.tr("This page came from a form. Trying again sends the form again."),
            "CERT_DATE": self.tr("The site's certificate has expired, or your clock is wrong."),
            "CERT_": self.tr(
                "The site's certificate does not prove who it is. Enter nothing private."
            ),
            "PROXY": self.tr("Your proxy does not answer. Start it, or turn it off."),
            "TUNNEL": self.tr("Your proxy could not reach the site."),
            "NAME_": self.tr("No site has this name. Check its spelling, and your connection."),
            "DISCONNECTED": self.tr("This computer is not connected to the internet."),
            "TIMED_OUT": self.tr("The site took too long to answer. Your network may block it."),
            "SSL_": self.tr("No secure connection to the site could be made."),
            "REDIRECTS": self.tr("The site keeps sending the browser elsewhere."),
        }
        other = self.tr("The site refused or dropped the connection. Your network may block it.")
        return next((text for part, text in causes.items() if part in code), other)


class LoginNotice(Notice):
    def __init__(self, host: str, is_proxy: bool, give: Callable[[str, str], object], back: Action):
        super().__init__()
        self.user = QLineEdit(placeholderText=self.tr("User name"))
        self.password = QLineEdit(placeholderText=self.tr("Password"))
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        who = self.tr("Your proxy, {host},").format(host=host) if is_proxy else host
        text = self.tr("{who} asks for a user name and password. Neither is recorded.")
        actions = {
            self.tr("Sign in"): lambda: give(self.user.text(), self.password.text()),
            self.tr("Cancel"): back,
        }
        inputs = self.user, self.password
        self.fill("account-key-outline", self.tr("Sign in"), text.format(who=who), actions, *inputs)
        self.user.returnPressed.connect(self.password.setFocus)
        self.password.returnPressed.connect(self.buttons[0].click)
        self.setFocusProxy(self.user)


class CrashNotice(Notice):
    def __init__(self, reload: Action):
        super().__init__()
        text, actions = self.tr("Your notes and answer are safe."), {self.tr("Reload"): reload}
        self.fill("alert-circle-outline", self.tr("This page crashed"), text, actions)


class FrozenNotice(Notice):
    def __init__(self, end: Action, wait: Action):
        super().__init__()
        text = self.tr("Closing it may also close other tabs of the same site.")
        actions = {self.tr("Close it and go on"): end, self.tr("Wait"): wait}
        self.fill("timer-sand", self.tr("This page is not responding"), text, actions)


class UnguardedNotice(Notice):
    def __init__(self, problem: str):
        super().__init__()
        advice = self.tr(
            "No page can open without it. Take a break, restart Baseliner, and tell the study's "
            "coordinator if this comes back."
        )
        title = self.tr("The browser cannot start")
        self.fill("shield-alert-outline", title, f"{tr_recorded(problem)} {advice}", {})
