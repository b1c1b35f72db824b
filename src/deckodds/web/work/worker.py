"""What the page's workers run: a warm-up, and then one job after another."""

import faulthandler
import os
import time
import traceback
from typing import Any

from deckodds.control import Control
from deckodds.errors import DeckoddsError
from deckodds.web.limits import Limits
from deckodds.web.updates import Progressed
from deckodds.web.work import jobs
from deckodds.workers import limit_memory, stop_wanted, tell

_REPORT_SECONDS = 0.2
_ORPHAN_SECONDS = 10
"""So long after its time limit a job ends its own process, in case the server is no longer there to do it."""


class _Stopped(Exception):
    """The page no longer wants the answer."""


def run(limits: Limits, name: str, arguments: tuple[Any, ...]) -> None:
    """Runs the function of `jobs` with this name, and tells each update."""
    reported = time.monotonic()

    def progress(doing: str, share: float | None) -> None:
        nonlocal reported
        if stop_wanted.is_set():
            raise _Stopped
        if time.monotonic() - reported > _REPORT_SECONDS:
            reported = time.monotonic()
            tell(Progressed(doing, share))

    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(limits.seconds + _ORPHAN_SECONDS, file=nowhere, exit=True)
        try:
            with Control(progress=progress).running():  # So that what takes no `progress` also hears a stop.
                for update in getattr(jobs, name)(jobs.Setting(limits, progress), *arguments):
                    tell(update)
        except _Stopped:
            pass
        except DeckoddsError:
            raise
        except MemoryError:
            raise limits.out_of_memory() from None
        except Exception as error:
            traceback.print_exc()
            hint = "the fault is in deckodds, not in your model"
            raise DeckoddsError(f"deckodds failed: {error!r:.300}", hint=hint) from None
        finally:
            faulthandler.cancel_dump_traceback_later()


def warm_up(megabytes: int) -> None:
    """Ends by making one huge allocation fail at once. The server also watches the memory, which works everywhere."""
    jobs.warm_up(jobs.Setting(Limits(60, megabytes), lambda *_: None))
    limit_memory(megabytes + 32 * (os.cpu_count() or 1) << 20)  # Threads reserve room that they do not use.
