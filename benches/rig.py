"""The benchmark's equipment: a server of its own, a slow link to it, and a stopwatch."""

import json
import os
import queue
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
# Logging every call would slow the server down. Leaving out the quickest can only raise a percentile.
SLOWLOG_FLOOR_US = 100

Word = bytes | str | int


class BenchError(Exception):
    """A program is missing, or gave a wrong result."""


def program(*names: str) -> str:
    """The first of `names` beside REDLQ_TEST_SERVER or on PATH."""
    beside = os.path.dirname(os.environ.get("REDLQ_TEST_SERVER", ""))
    for path in filter(None, [beside, os.environ["PATH"]]):
        for name in names:
            if found := shutil.which(name, path=path):
                return found
    raise BenchError(f"{names[0]} is not on PATH; `make bench` installs what is needed")


def encode(*words: Word) -> bytes:
    parts = [word if isinstance(word, bytes) else str(word).encode() for word in words]
    return b"*%d\r\n" % len(parts) + b"".join(b"$%d\r\n%b\r\n" % (len(part), part) for part in parts)


class Connection:
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection((LOOPBACK, port))
        self.replies = self.socket.makefile("rb")

    def call(self, *words: Word) -> Any:
        self.socket.sendall(encode(*words))
        return self.read()

    def read(self) -> Any:
        line = self.replies.readline()
        kind, rest = line[:1], line[1:-2]
        match kind:
            case b"+":
                return rest
            case b":":
                return int(rest)
            case b"$":
                return None if rest == b"-1" else self.replies.read(int(rest) + 2)[:-2]
            case b"*":
                return [self.read() for _ in range(int(rest))]
        raise BenchError(f"the server answered {line!r}")


@dataclass
class Run:
    seconds: float
    peak_mib: float = 0
    stdout: bytes = b""
    calls_ms: list[float] = field(default_factory=list)
    # What else the row measures, by its label.
    figures: dict[str, float] = field(default_factory=dict)

    def json(self) -> Any:
        return json.loads(self.stdout)


def timed(command: list[str], *, exits: int = 0, stdin: Path | None = None, quiet: bool = False) -> Run:
    """Runs `command` under GNU time, since a child of Python inherits Python's peak memory."""
    with tempfile.TemporaryDirectory() as folder, open(stdin or os.devnull, "rb") as source:
        stopwatch = [program("gtime", "time"), "--quiet", "--format=%M", "--output=peak"]
        started = time.perf_counter()
        done = subprocess.run(
            stopwatch + command,
            stdin=source,
            stdout=subprocess.DEVNULL if quiet else subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder,
            env={"PATH": os.environ["PATH"], "HOME": folder},
        )
        seconds = time.perf_counter() - started
        if done.returncode != exits:
            raise BenchError(f"exit {done.returncode} from {command}: {done.stderr.decode()[:2000]}")
        return Run(seconds, int(Path(folder, "peak").read_text()) / 1024, done.stdout or b"")


class Server(Connection):
    def __init__(self, port: int, folder: Path) -> None:
        super().__init__(port)
        self.port = port
        self.folder = folder
        self.url = f"redis://{LOOPBACK}:{port}"
        self.cli = [program("redis-cli", "valkey-cli"), "-e", "-h", LOOPBACK, "-p", str(port)]

    def pipe(self, commands: Iterable[bytes]) -> Run:
        """Times `redis-cli --pipe` of the commands, made ready beforehand. It fails on any error."""
        path = self.folder / "commands"
        with path.open("wb") as file:
            file.writelines(commands)
        return timed([*self.cli, "--pipe"], stdin=path)

    def reset(self, commands: Iterable[bytes]) -> None:
        self.call("FLUSHALL", "SYNC")
        self.pipe(commands)

    def watched(self, command: list[str], exits: int = 0) -> Run:
        """Times `command`, and collects how long the server spent on each of its calls."""
        self.call("SLOWLOG", "RESET")
        run = timed(command, exits=exits)
        run.calls_ms = self.calls_ms()
        return run

    def calls_ms(self) -> list[float]:
        return [row[2] / 1000 for row in self.call("SLOWLOG", "GET", 10**7) if is_client_call(row)]

    def elements(self, key: str, page: int) -> Iterator[bytes]:
        """Every element of a list, or the one value of every entry of a stream."""
        if self.call("TYPE", key) == b"stream":
            after = b"0"
            while entries := self.call("XRANGE", key, b"(" + after, "+", "COUNT", page):
                after = entries[-1][0]
                yield from (value for _, (_, value) in entries)
        else:
            for start in range(0, self.call("LLEN", key), page):
                yield from self.call("LRANGE", key, start, start + page - 1)


def is_client_call(slowlog_row: list[Any]) -> bool:
    """Commands inside a script are logged too, without a client's address, and so are our own."""
    return bool(slowlog_row[4].startswith(LOOPBACK.encode()) and slowlog_row[3][0].upper() != b"SLOWLOG")


def free_port() -> int:
    """One whose cluster bus port, 10,000 above it, is free too."""
    for port in range(17_000, 18_000):
        with (
            suppress(OSError),
            socket.create_server((LOOPBACK, port)),
            socket.create_server((LOOPBACK, port + 10_000)),
        ):
            return port
    raise BenchError("no free port")


@contextmanager
def own_server(cluster: bool = False) -> Iterator[Server]:
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "bind": LOOPBACK,
            "port": port,
            "dir": folder,
            "save": "",
            "logfile": "log",
            "unixsocket": f"{folder}/socket",
            "cluster-enabled": "yes" if cluster else "no",
            "slowlog-log-slower-than": SLOWLOG_FLOOR_US,
            "slowlog-max-len": 10**7,
        }
        flags = [word for name, value in settings.items() for word in (f"--{name}", str(value))]
        process = subprocess.Popen([program("redis-server", "valkey-server"), *flags])
        try:
            # The socket appears only once the port is bound, so the port is not another server's.
            while not Path(folder, "socket").exists():
                if process.poll() is not None:
                    raise BenchError(f"the server did not start: {Path(folder, 'log').read_text()}")
                time.sleep(0.02)
            server = Server(port, Path(folder))
            if cluster:
                server.call("CLUSTER", "ADDSLOTS", *range(16384))
                while b"cluster_state:ok" not in server.call("CLUSTER", "INFO"):
                    time.sleep(0.05)
            yield server
        finally:
            process.kill()
            process.wait()


@contextmanager
def slow_link(port: int, delay: float) -> Iterator[int]:
    """A proxy that adds `delay` seconds to each round trip without limiting throughput."""

    def relay(source: socket.socket, sink: socket.socket, delay: float) -> None:
        in_flight: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

        def deliver() -> None:
            with suppress(OSError):
                while (packet := in_flight.get())[1]:
                    time.sleep(max(0, packet[0] - time.perf_counter()))
                    sink.sendall(packet[1])
                sink.shutdown(socket.SHUT_WR)

        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=deliver, daemon=True).start()
        with suppress(OSError):
            while data := source.recv(1 << 20):
                in_flight.put((time.perf_counter() + delay, data))
        in_flight.put((0, b""))

    def accept(listener: socket.socket) -> None:
        with suppress(OSError):
            while True:
                client, _ = listener.accept()
                server = socket.create_connection((LOOPBACK, port))
                for direction in [(client, server, delay), (server, client, 0)]:
                    threading.Thread(target=relay, args=direction, daemon=True).start()

    with socket.create_server((LOOPBACK, 0)) as listener:
        threading.Thread(target=accept, args=[listener], daemon=True).start()
        yield listener.getsockname()[1]
