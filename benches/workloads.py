"""The work on streams and lists: what is loaded, what redlq and its baseline do, and the right result."""

import csv
import statistics
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from letters import babelqueue, eggai, entry_id
from rig import LOOPBACK, BenchError, Connection, Run, Server, encode, slow_link, timed

REPOSITORY = Path(__file__).resolve().parent.parent
MIB = 1 << 20
EGGAI_DLQ = "eggai.orders.shop-charge-1.dlq"
EGGAI_RETRY = "eggai.orders.shop-charge-1.retry"
BABEL_DLQ = "orders.dlq"
BABEL_QUEUE = "orders"
SDK_SHARE = 20  # BabelQueue's own redrive is timed on a twentieth of the messages
LINK_DELAY = 0.005
HEAD_BYTES = 20 * MIB
EXPIRING = 340
ENTRIES_FOR_EACH_ID = 1000


def expect(what: str, actual: object, expected: object) -> None:
    if actual != expected:
        raise BenchError(f"wrong result: {what} is {actual!r:.600}, not {expected!r:.600}")


@dataclass(frozen=True)
class Job:
    """One row's work at one size. Each method loads what it needs, and times one run."""

    server: Server
    binary: str
    size: int
    padding: bytes = b""

    def redlq(self, *args: str, exits: int = 0, url: str = "") -> Run:
        return self.server.watched([self.binary, *args, "--json", "--url", url or self.server.url], exits)

    def load_once(self, commands: Iterable[bytes]) -> None:
        """For work that only reads. Each job starts with an empty server."""
        if not self.server.call("DBSIZE"):
            self.server.pipe(commands)

    def expect_holds(self, key: str, expected: Iterable[bytes]) -> None:
        actual = self.server.elements(key, 8 if self.padding else 1000)
        for index, pair in enumerate(zip_longest(actual, expected)):
            expect(f"entry {index} of {key}", *pair)

    def eggai_stream(self, count: int) -> Iterator[bytes]:
        yield encode("XGROUP", "CREATE", EGGAI_RETRY, "shop-charge-1-retry", 0, "MKSTREAM")
        for n in range(count):
            yield encode("XADD", EGGAI_DLQ, entry_id(n), "__data__", eggai(n, True, self.padding))

    def babel_list(self, count: int) -> Iterator[bytes]:
        return (encode("RPUSH", BABEL_DLQ, babelqueue(n, True, self.padding)) for n in range(count))

    def pel(self) -> Iterator[bytes]:
        yield from self.eggai_stream(self.size)
        yield encode("XGROUP", "CREATE", EGGAI_DLQ, "g", 0)
        for n in range(0, self.size, 1000):
            consumer = f"worker-{n // 1000 % 8}"
            yield encode("XREADGROUP", "GROUP", "g", consumer, "COUNT", 1000, "STREAMS", EGGAI_DLQ, ">")

    def audit(self) -> Run:
        self.load_once(self.pel())
        run = self.redlq("audit", EGGAI_DLQ, "--pel-warn", "1", "--pel-critical", "1", exits=2)
        (group,) = run.json()["groups"]
        expect("the PEL", (group["pending_total"], group["age_stats"]["count"]), (self.size, self.size))
        return run

    def xpending(self) -> Run:
        self.load_once(self.pel())
        command = ["--raw", "XPENDING", EGGAI_DLQ, "g", "-", "+", str(self.size)]
        return timed([*self.server.cli, *command], quiet=True)

    def triage(self, url: str = "") -> Run:
        self.load_once(self.eggai_stream(self.size))
        run = self.redlq("triage", EGGAI_DLQ, url=url)
        expect("the count of each cause", [cause["count"] for cause in run.json()["causes"]], [self.size])
        return run

    def triage_where(self) -> Run:
        self.load_once(self.eggai_stream(self.size))
        run = self.redlq("triage", EGGAI_DLQ, "--where", '.payload.data.order_id == "A-7"')
        expect("matched", (run.json()["matched"], run.json()["total"]), (1, self.size))
        return run

    def xrange(self) -> Run:
        self.load_once(self.eggai_stream(self.size))
        return timed([*self.server.cli, "--raw", "XRANGE", EGGAI_DLQ, "-", "+"], quiet=True)

    def redrive(self, dlq: str, moves: int, *flags: str, url: str = "") -> Run:
        run = self.redlq("redrive", dlq, "--yes", "--max-backlog", "none", *flags, url=url)
        expect("moved", run.json()["moved"], moves)
        return run

    def redrive_stream(self, *flags: str, url: str = "") -> Run:
        self.server.reset(self.eggai_stream(self.size))
        run = self.redrive(EGGAI_DLQ, self.size, *flags, url=url)
        self.expect_holds(EGGAI_DLQ, [])
        self.expect_holds(EGGAI_RETRY, (eggai(n, False, self.padding) for n in range(self.size)))
        return run

    def pipe_of_xadd_and_xdel(self) -> Run:
        self.server.reset(self.eggai_stream(self.size))
        run = self.server.pipe(
            encode("XADD", EGGAI_RETRY, "*", "__data__", eggai(n, False, self.padding))
            + encode("XDEL", EGGAI_DLQ, entry_id(n))
            for n in range(self.size)
        )
        expect("what redis-cli left", self.server.call("XLEN", EGGAI_DLQ), 0)
        return run

    def redrive_list(self, *, every_other: bool = False) -> Run:
        self.server.reset(self.babel_list(self.size))
        moves = range(0, self.size, 2 if every_other else 1)
        run = self.redrive(BABEL_DLQ, len(moves), *(["--reason", "failed"] if every_other else []))
        self.expect_holds(BABEL_DLQ, (babelqueue(n, True) for n in range(self.size) if n not in moves))
        self.expect_holds(BABEL_QUEUE, (babelqueue(n, False, self.padding) for n in moves))
        return run

    def redrive_every_other(self) -> Run:
        return self.redrive_list(every_other=True)

    def sdk_redrive(self) -> Run:
        """The time that the SDK would need for the whole list, without Python's start-up."""
        count = max(1, self.size // SDK_SHARE)
        self.server.reset(self.babel_list(count))
        peer = ["target/python/current/bin/python", "tests/peers/babelqueue_peer.py"]
        command = [*(str(REPOSITORY / path) for path in peer), self.server.url, "peer-redrive"]
        report = timed([*command, "--max", str(count)]).json()
        expect("what the SDK moved", report["redriven"], count)
        return Run(report["seconds"] * self.size / count)

    def audit_match(self) -> Run:
        def small_stream(key: str) -> Iterator[bytes]:
            yield from (encode("XADD", key, "*", "__data__", eggai(n, False)) for n in range(10))
            yield encode("XGROUP", "CREATE", key, "g", 0)
            yield encode("XREADGROUP", "GROUP", "g", "worker", "COUNT", 3, "STREAMS", key, ">")

        self.load_once(chain.from_iterable(small_stream(f"shop.{n}") for n in range(self.size)))
        patient = ["--stale-after", "1d", "--dead-consumer-after", "1d"]
        with slow_link(self.server.port, LINK_DELAY) as port:
            run = self.redlq("audit", "--match", "shop.*", *patient, url=f"redis://{LOOPBACK}:{port}")
        groups = [(group["pending_total"], group["lag"]) for group in run.json()["groups"]]
        expect("each group's pending count and lag", groups, [(3, 7)] * self.size)
        return run

    def redrive_behind(self, head: bytes) -> Run:
        first = encode("XADD", EGGAI_RETRY, "1-0", "__data__", head)
        self.server.reset(chain([first], self.eggai_stream(self.size)))
        run = self.redrive(EGGAI_DLQ, self.size)
        self.expect_holds(EGGAI_RETRY, chain([head], (eggai(n, False) for n in range(self.size))))
        return run

    def redrive_behind_a_huge_entry(self) -> Run:
        return self.redrive_behind(b"x" * HEAD_BYTES)

    def redrive_behind_a_small_entry(self) -> Run:
        return self.redrive_behind(b"x")

    def policy(self, text: str) -> str:
        path = self.server.folder / "redlq.toml"
        path.write_text(text)
        return str(path)

    def expire_among_groups(self) -> Run:
        entries = (encode("XADD", "orders", entry_id(n), "n", n) for n in range(EXPIRING))
        groups = (encode("XGROUP", "CREATE", "orders", f"g{n}", 0) for n in range(self.size))
        self.server.reset(chain(entries, groups))
        policy = self.policy("[dead_letters.old]\n[queues.orders]\nttl = '1d'\nexpiry = 'old'\n")
        run = self.redlq("enforce", "--config", policy, "--yes")
        expect("expired", (run.json()["expired"], self.server.call("XLEN", "old")), (EXPIRING, EXPIRING))
        return run

    def under_long_policy(self, *args: str) -> Run:
        names = [f"q{n}" for n in range(self.size)]
        self.load_once(encode("XGROUP", "CREATE", name, "g", 0, "MKSTREAM") for name in names)
        tables = (
            f"[dead_letters.{name}-dlq]\n[queues.{name}]\ndead_letter = '{name}-dlq'\n" for name in names
        )
        return self.redlq(*args, "--config", self.policy("".join(tables)))

    def status_of_policy(self) -> Run:
        run = self.under_long_policy("status")
        expect("the count of rows", len(run.json()["queues"]), 2 * self.size)
        return run

    def audit_of_policy(self) -> Run:
        run = self.under_long_policy("audit")
        expect("the count of groups", len(run.json()["groups"]), self.size)
        return run

    def enforce_of_policy(self) -> Run:
        run = self.under_long_policy("enforce", "--yes")
        expect("what was done", (run.json()["actions"], run.json()["warnings"]), ([], []))
        return run

    def csv_of_long_error(self) -> Run:
        error = "no route, " * (self.size // 10)
        self.load_once([encode("XADD", "orders:dlq", "1-0", "payload", "{}", "dlq_error", error)])
        run = self.server.watched(
            [self.binary, "triage", "orders:dlq", "-o", "csv", "--url", self.server.url]
        )
        csv.field_size_limit(2 * self.size + 100)
        rows = csv.DictReader(run.stdout.decode().splitlines())
        expect("the error", [row["error"].strip() for row in rows], [error.strip()])
        return run

    def triage_by_ids(self) -> Run:
        self.load_once(self.eggai_stream(self.size))
        ids = [entry_id(n) for n in range(0, self.size, ENTRIES_FOR_EACH_ID)]
        run = self.redlq("triage", EGGAI_DLQ, *(f"--id={one}" for one in ids))
        expect("matched", run.json()["matched"], len(ids))
        return run

    def triage_list_by_ids(self) -> Run:
        self.load_once(self.babel_list(self.size))
        wanted = str(max(1, self.size // ENTRIES_FOR_EACH_ID))
        ids = [entry["id"] for entry in self.redlq("triage", BABEL_DLQ, "--limit", wanted).json()["entries"]]
        run = self.redlq("triage", BABEL_DLQ, *(f"--id={one}" for one in ids))
        expect("matched", run.json()["matched"], int(wanted))
        return run

    def round_trip(self) -> Run:
        def ping(connection: Connection) -> float:
            started = time.perf_counter()
            connection.call("PING")
            return time.perf_counter() - started

        with slow_link(self.server.port, LINK_DELAY) as port:
            connection = Connection(port)
            return Run(statistics.median(ping(connection) for _ in range(21)))
