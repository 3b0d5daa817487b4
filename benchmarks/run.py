"""Times whole topogitops processes against a plain scan of the same capture, in turns. Exits 1 past a limit."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
MAX_DISCOVER_RATIO, MAX_MEMORY_MB, MAX_FILE_MB = 8, 1500, 5


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds, and peak resident memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"exit {process.returncode}: {' '.join(map(str, arguments))}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def generate(file: Path, *options: str) -> Path:
    with file.open("wb") as stream:
        subprocess.run(
            [sys.executable, "-m", "topogitops", "simulate", "fat-tree", *options], stdout=stream, check=True
        )
    return file


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", default="16384")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    results: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        clean = generate(Path(scratch, "clean.txt"), "--hosts", args.hosts)
        faulty = generate(Path(scratch, "faulty.txt"), "--hosts", args.hosts, "--fault", "drop-link")
        for run in range(args.runs):
            root = Path(scratch, f"repository-{run}")
            tool = ("-m", "topogitops", "-C", root)
            results["baseline"].append(measure(HERE / "baseline_scan.py", clean))
            results["init"].append(measure(*tool, "init", "big", "--from", clean))
            results["discover, one cable out"].append(measure(*tool, "discover", "--from", faulty))
            results["compile --check"].append(measure(*tool, "compile", "--check"))
            results["validate"].append(measure(*tool, "validate"))
        sizes = [file.stat().st_size / 1e6 for file in root.glob("[!.]*/**/*") if file.is_file()]
        print(f"{args.hosts} hosts, a {clean.stat().st_size / 1e6:.0f} MB capture, median of {args.runs} runs")

    seconds = {name: median(each[0] for each in runs) for name, runs in results.items()}
    memory = {name: max(each[1] for each in runs) for name, runs in results.items()}
    for name in results:
        print(f"{name:25}{seconds[name]:6.2f} s{seconds[name] / seconds['baseline']:6.1f} x{memory[name]:7.0f} MB")
    print(f"{len(sizes)} files, {sum(sizes):.1f} MB in all, the largest {max(sizes):.2f} MB")
    too_slow = seconds["discover, one cable out"] > MAX_DISCOVER_RATIO * seconds["baseline"]
    return int(too_slow or max(memory.values()) > MAX_MEMORY_MB or max(sizes) > MAX_FILE_MB)


if __name__ == "__main__":
    sys.exit(main())
