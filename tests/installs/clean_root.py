"""A minimal Debian with an ordinary user. Making and entering it needs root and debootstrap."""

import os
import shutil
import subprocess

USER, HOME = "someone", "/home/张 三"
# Not chroot, in which the kernel refuses Chromium's sandbox its namespaces. The mounts are private,
# and all that was started inside ends with the first process.
ENTER = """set -e
mount --bind "$0" "$0"; cd "$0"
mount -t proc proc proc; mount --rbind /dev dev; mount --rbind /sys sys
pivot_root . mnt; umount -l /mnt
exec "$@"
"""
# So that a network which inspects TLS works inside as it does outside.
CERTIFICATES = "SSL_CERT_FILE", "PIP_CERT"


class CleanRoot:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / HOME[1:]
        release = os.environ.get("DEBIAN_RELEASE", "bookworm")
        command = ["debootstrap", "--variant=minbase", release, folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        self._trusted = {}
        if bundle := os.environ.get("SSL_CERT_FILE"):
            shutil.copy(bundle, folder / "etc" / "outside.crt")
            self._trusted = dict.fromkeys(CERTIFICATES, "/etc/outside.crt")
        self.run(f"useradd --create-home --home-dir '{HOME}' {USER}", as_root=True)

    def command(self, script, as_root=False, **env):
        env = {
            "HOME": "/root" if as_root else HOME,
            "PATH": "/usr/sbin:/usr/bin",
            "LANG": "C.UTF-8",
            "DEBIAN_FRONTEND": "noninteractive",
            **self._trusted,
            **env,
        }
        user = [] if as_root else ["setpriv", f"--reuid={USER}", f"--regid={USER}", "--init-groups"]
        return [
            *("unshare", "--mount", "--pid", "--kill-child", "sh", "-c", ENTER, self.folder),
            *("/usr/bin/env", "-i", *(f"{name}={value}" for name, value in env.items())),
            # A change of user would cancel --kill-child, so a shell stays as the first process.
            *("sh", "-c", '"$@"; exit', "sh", *user, "sh", "-c", f"cd; {script}"),
        ]

    def run(self, script, as_root=False, fails=False, **env):
        done = subprocess.run(
            self.command(script, as_root, **env),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        assert (done.returncode != 0) == fails, done.stdout[-6000:]
        return done.stdout

    def hand_to_user(self):
        self.run(f"chown -R {USER}: '{HOME}'", as_root=True)
