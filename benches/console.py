"""The console in a pseudo-terminal: how soon it paints, and how soon it answers keys while it scans."""

import os
import pty
import re
import select
import subprocess
import termios
import time
from itertools import count
from pathlib import Path

from rig import BenchError, Run
from workloads import EGGAI_DLQ, Job

FIRST_PAINT = "first paint, ms"
SLOWEST_KEY = "slowest key, ms"
PATIENCE = 60
BETWEEN_KEYS = 0.02
ROWS, COLUMNS = 45, 160
CURSOR_MOVE = re.compile(rb"\x1b\[(\d+);(\d+)H(.*?)(?=\x1b\[\d+;\d+H|\Z)", re.DOTALL)
OTHER_ESCAPE = re.compile(rb"\x1b(\[[0-9;?]*[a-zA-Z]?)?")


class Terminal:
    def __init__(self) -> None:
        self.ours, self.theirs = pty.openpty()
        termios.tcsetwinsize(self.ours, (ROWS, COLUMNS))
        self.output = b""
        self.painted = 0
        self.cells = [[" "] * COLUMNS for _ in range(ROWS)]

    def screen(self) -> str:
        """The console moves the cursor before each run of text, so nothing else need be understood."""
        moves = list(CURSOR_MOVE.finditer(self.output, self.painted))
        for move in moves:
            row, column = int(move[1]) - 1, int(move[2]) - 1
            text = OTHER_ESCAPE.sub(b"", move[3]).decode(errors="ignore")
            self.cells[row][column : column + len(text)] = text
            self.painted = move.start()
        return "\n".join("".join(row) for row in self.cells)

    def answer_ms(self, keys: str, text: str) -> float:
        """Types `keys`, and times how long it takes for `text` to be on the screen."""
        started = time.perf_counter()
        os.write(self.ours, keys.encode())
        while text not in self.screen():
            if not select.select([self.ours], [], [], PATIENCE)[0]:
                raise BenchError(f"the console never showed {text!r}:\n{self.screen()}")
            self.output += os.read(self.ours, 1 << 16)
        return (time.perf_counter() - started) * 1000


def browse(job: Job) -> Run:
    """Types into the filter's prompt, which paints each character, until the scan has read every entry."""
    job.load_once(job.eggai_stream(job.size))
    job.server.call("SLOWLOG", "RESET")
    terminal, started = Terminal(), time.perf_counter()
    process = subprocess.Popen(
        [job.binary, "console", EGGAI_DLQ, "--url", job.server.url],
        stdin=terminal.theirs,
        stdout=terminal.theirs,
        stderr=terminal.theirs,
        env={"TERM": "xterm-256color", "HOME": str(job.server.folder)},
        start_new_session=True,
    )
    try:
        terminal.answer_ms("", "quit")
        first_paint = (time.perf_counter() - started) * 1000
        keys = [terminal.answer_ms("/", "accept")]
        for n in count():
            letter = chr(ord("α") + n % 16)
            keys.append(terminal.answer_ms(f"\x7f{letter}", letter))
            if f"{job.size:,} dead letters" in terminal.screen() and "Scanning" not in terminal.screen():
                break
            if time.perf_counter() - started > PATIENCE:
                raise BenchError(f"the scan never ended:\n{terminal.screen()}")
            time.sleep(BETWEEN_KEYS)
        seconds = time.perf_counter() - started
        peak_kib = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[0]
    finally:
        process.kill()
        process.wait()
        os.close(terminal.ours)
        os.close(terminal.theirs)
    figures = {FIRST_PAINT: first_paint, SLOWEST_KEY: max(keys)}
    return Run(seconds, int(peak_kib) / 1024, calls_ms=job.server.calls_ms(), figures=figures)
