"""Fuzzes what reads users' input, in child processes so that a crash or hang is caught: `python -m tests.fuzz`."""

import argparse
import faulthandler
import json
import os
import subprocess
import sys
import traceback
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.fuzz import targets

BATCH = 250
HANG = 40
"""Seconds after which one input counts as a hang."""
MEMORY = 4 << 30


def child(target, seeds):
    """Names each seed before trying it, so that the parent knows which one killed it."""
    warnings.simplefilter("ignore", SyntaxWarning)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for seed in seeds:
        print(json.dumps([seed, "crash or hang"]), flush=True)
        faulthandler.dump_traceback_later(HANG, exit=True)
        try:
            verdict = "accepted" if targets.attempt(target, targets.make(target, seed)) else "refused"
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            verdict = f"{type(error).__name__} at {os.path.relpath(frame.filename)}:{frame.lineno}"
        print(json.dumps([seed, verdict]), flush=True)


def run_batch(target, seeds):
    verdicts = {}
    while left := seeds[len(verdicts) :]:
        command = [sys.executable, "-m", "tests.fuzz", target, "--seed", left[0], "--inputs", len(left), "--child"]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
        verdicts |= dict(map(json.loads, done.stdout.splitlines())) or {left[0]: done.stderr[-300:]}
    return verdicts


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("target", nargs="?", choices=targets.TARGETS)
    parser.add_argument("--inputs", type=int, default=10_000, help="how many for each target")
    parser.add_argument("--seed", type=int, default=0, help="the first input's seed; the others follow it")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--show", action="store_true", help="print the input of --seed, and try it here")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.inputs)
    if options.child:
        return child(options.target, seeds)
    if options.show:
        print(given := targets.make(options.target, options.seed))
        return print("accepted" if targets.attempt(options.target, given) else "refused")
    failed = False
    for target in [options.target] if options.target else targets.TARGETS:
        batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
        with ThreadPoolExecutor(options.jobs) as pool:
            verdicts = dict(
                item for found in pool.map(run_batch, [target] * len(batches), batches) for item in found.items()
            )
        for verdict, count in Counter(verdicts.values()).most_common():
            fault = verdict not in ("accepted", "refused")
            first = f" (--seed {next(seed for seed in verdicts if verdicts[seed] == verdict)})" if fault else ""
            print(f"{target}: {count:,} {verdict}{first}", flush=True)
            failed |= fault
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
