"""The wheel's folder is an installed prefix of torch-capi. This module only starts the command in it."""

import importlib.util
import os
import signal
import sys
from pathlib import Path

PREFIX = Path(__file__).resolve().parent


def link_to_torch() -> None:
    """The library finds a torch in its own site-packages. One that Python finds elsewhere takes a link."""
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None or (PREFIX.parent / "torch/lib").is_dir():
        return
    libraries, link = Path(spec.origin).resolve().with_name("lib"), PREFIX / "lib/torch_capi-python-torch"
    if link.resolve() != libraries.resolve():
        # Under another name first, since several commands may run at once.
        (fresh := link.with_suffix(f".{os.getpid()}")).symlink_to(libraries)
        fresh.replace(link)


def main() -> None:
    try:
        link_to_torch()
    except OSError as error:
        print(f"torch-capi: torch is in another site-packages, and cannot be linked to: {error}", file=sys.stderr)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    command = str(PREFIX / "bin/torch-capi")
    os.execv(command, [command, *sys.argv[1:]])
