"""The `tots` command, which is also `python -m tots`."""

import signal
import sys

from ._tots import run


def main() -> int:
    # Python's own handler would only note a Ctrl-C for later, when the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run(["tots", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
