import argparse
import tempfile
import time
from pathlib import Path

from installs import coordinators, desktop, smoke

PROOFS = {
    "python": coordinators.prove_pip_and_uv,
    "readme": coordinators.prove_the_readme,
    "desktop": desktop.prove_the_package,
    "smoke": smoke.prove_the_installed_program,
}

parser = argparse.ArgumentParser("installer/run prove")
parser.add_argument("names", nargs="+", choices=PROOFS)
for name in parser.parse_args().names:
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="baseliner-", ignore_cleanup_errors=True) as folder:
        PROOFS[name](Path(folder))
    print(f"{name}: passed in {time.monotonic() - start:.0f} s", flush=True)
