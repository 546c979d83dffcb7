"""The mxplan command, as `python -m mxplan` and as the script that pip installs."""

import os
import signal
import subprocess
import sys

from ._run import BINARY


def main() -> None:
    command = [str(BINARY), *sys.argv[1:]]
    if sys.platform == "win32":  # where exec would return to the shell at once
        signal.signal(signal.SIGINT, lambda *_: None)  # the planner gets Ctrl-C too, and prints its best plan
        sys.exit(subprocess.call(command))
    os.execv(BINARY, command)


if __name__ == "__main__":
    main()
