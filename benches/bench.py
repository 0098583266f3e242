#!/usr/bin/env python3
"""Runs redlq in turn with each baseline, on a server of its own, and checks every result.

Times are medians. Memory is the largest peak of any run. Server calls are those that SLOWLOG
recorded at 0.1 ms or more, so the 99th percentile of all calls is at most the one shown.
Only a wrong result exits non-zero: a missed target is reported.
"""

import argparse
import math
import os
import platform
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from rig import BenchError, Run, own_server, program, timed
from rows import ROWS, Row
from workloads import REPOSITORY, Job

LARGE_PAYLOAD_MEMORY_MIB = 128
MEMORY_GROWTH_MIB = 16
TIME_GROWTH = 12
CALL_P99_MS = 10


@dataclass
class Series:
    runs: list[Run]

    @property
    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)

    @property
    def peak_mib(self) -> float:
        return max(run.peak_mib for run in self.runs)

    def call_ms(self, percentile: float) -> float:
        calls = sorted(call for run in self.runs for call in run.calls_ms) or [0]
        return calls[math.ceil(len(calls) * percentile / 100) - 1]

    def timing(self) -> str:
        times = [run.seconds for run in self.runs]
        return f"{self.seconds:.3f} s ({min(times):.3f} to {max(times):.3f})"


@dataclass
class Result:
    size: int
    redlq: Series
    tenth: Series
    baseline: Series | None


def measure(row: Row, binary: str, scale: float, runs: int) -> Result:
    size = max(10, round(row.size * scale))
    redlq, tenth, baseline = Series([]), Series([]), Series([])
    padding = b"x" * row.payload
    # Both sizes take turns too, so that a machine whose speed drifts does not skew their ratio.
    with own_server(row.cluster) as server, own_server(row.cluster) as small_server:
        job, small_job = Job(server, binary, size, padding), Job(small_server, binary, size // 10, padding)
        for _ in range(runs):
            tenth.runs.append(row.run(small_job))
            redlq.runs.append(row.run(job))
            if row.baseline:
                baseline.runs.append(row.baseline(job))
    return Result(size, redlq, tenth, baseline if row.baseline else None)


def factor(ratio: float) -> str:
    return f"{1 / ratio:.0f}x faster" if ratio < 0.1 else f"{ratio:.3g}x"


def report(name: str, row: Row, result: Result) -> list[str]:
    """Prints one row's figures, and returns the targets that it missed."""
    missed: list[str] = []

    def show(label: str, figure: str, target: str = "", met: bool = True) -> None:
        # With large payloads only the peak of memory has a target.
        applies = not row.payload or label == "peak memory"
        if row.holds_its_input:
            applies = label in ("ratio", "time at a tenth")
        if target and applies:
            figure = f"{figure:<30}{'ok' if met else 'MISSED':<7}{target}"
            missed.extend([] if met else [f"{name}: {label}"])
        print(f"  {label:<22}{figure}", flush=True)

    redlq, tenth = result.redlq, result.tenth
    print(f"\n{name}: {row.work}, {result.size:,}")
    show("redlq", redlq.timing())
    if result.baseline and row.must and row.aim:
        ratio = redlq.seconds / result.baseline.seconds
        show(row.baseline_name, result.baseline.timing())
        show("ratio", factor(ratio), f"{factor(row.must)}; aim {factor(row.aim)}", ratio <= row.must)
    for label, (least, most) in row.bounds.items():
        value = statistics.median(run.figures[label] for run in redlq.runs)
        bound = f"at least {least}" if most == math.inf else f"{least} to {most}"
        show(label, f"{value:,.0f}", bound, least <= value <= most)
    memory = LARGE_PAYLOAD_MEMORY_MIB if row.payload else row.memory_mib
    show("peak memory", f"{redlq.peak_mib:.1f} MiB", f"{memory} MiB", redlq.peak_mib <= memory)
    flat = abs(redlq.peak_mib - tenth.peak_mib) <= MEMORY_GROWTH_MIB
    show("memory at a tenth", f"{tenth.peak_mib:.1f} MiB", f"within {MEMORY_GROWTH_MIB} MiB", flat)
    growth = redlq.seconds / tenth.seconds
    show(
        "time at a tenth", f"{tenth.seconds:.3f} s ({growth:.1f}x)", f"{TIME_GROWTH}x", growth <= TIME_GROWTH
    )
    p99 = redlq.call_ms(99)
    calls = f"p99 {p99:.1f}, max {redlq.call_ms(100):.1f} ms"
    show("server calls", calls, f"p99 {CALL_P99_MS} ms", p99 <= CALL_P99_MS)
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--runs", type=int, default=5, help="runs of each program (default: 5)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size (default: 1)")
    parser.add_argument("--binary", type=Path, default=REPOSITORY / "target/release/redlq")
    args = parser.parse_args()
    if unknown := [name for name in args.rows if name not in ROWS]:
        parser.error(f"no row '{unknown[0]}': choose from {', '.join(ROWS)}")
    if args.runs < 1 or args.scale <= 0:
        parser.error("--runs and --scale must be above 0")

    binary = str(args.binary.resolve())
    for tool in [binary, program("redis-server", "valkey-server")]:
        print(timed([tool, "--version"]).stdout.decode().split(" sha=")[0].strip())
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; runs of each: {args.runs}")
    missed = []
    for name in args.rows or ROWS:
        missed += report(name, ROWS[name], measure(ROWS[name], binary, args.scale, args.runs))
    print("\nEvery result was right.", f"Missed: {'; '.join(missed)}." if missed else "Every target was met.")


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"error: {error}")
