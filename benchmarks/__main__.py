"""Runs each benchmarks/AREA.py, or those that are named, in a process of its own: `python -m benchmarks [AREA...]`."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def areas() -> list[str]:
    """The modules that have a `main`. The others are helpers."""
    modules = sorted(FOLDER.glob("[!_]*.py"))
    return [module.stem for module in modules if "\ndef main(" in module.read_text("utf-8")]


def main() -> None:
    chosen = sys.argv[1:] or areas()
    if unknown := set(chosen) - set(areas()):
        sys.exit(f"there is no benchmark {', '.join(sorted(unknown))}; there are {', '.join(areas())}")
    failed = []
    for area in chosen:
        print(f"\n== {area} ==", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{area}"], cwd=FOLDER.parent, check=False).returncode:
            failed.append(area)
    if failed:
        sys.exit(f"did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
