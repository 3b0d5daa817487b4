"""The command line: parse, call, print."""

import gc
import signal
import sys

from topogitops.cli.commands import topogitops


def main() -> None:
    # A run builds millions of small objects and no cycles to speak of. Collecting would double its time.
    gc.disable()
    # As an exception, so that a source's command is stopped with us.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        topogitops()
    finally:
        gc.freeze()  # or Python would still collect as it exits
