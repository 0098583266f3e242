"""Redrives of dead jobs, and each framework's own bulk retry. The jobs are copies of one that really died."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from rig import Run, Server, encode, timed
from workloads import REPOSITORY, Job, expect

PEERS = REPOSITORY / "tests/peers"
PYTHON_BIN = REPOSITORY / "target/python/workers/bin"


class Framework(ABC):
    dead_set: str
    queue: str
    # The command line of its script in tests/peers, up to the URL.
    peer: list[str]

    @abstractmethod
    def copies(self, server: Server, member: bytes, score: bytes, count: int) -> Iterator[bytes]:
        """The commands that add dead jobs like `member`."""

    def own_retry(self, job: Job) -> Run:
        return timed([*self.peer, job.server.url, "retry-all"])

    def load(self, job: Job) -> None:
        server = job.server
        server.call("FLUSHALL", "SYNC")
        timed([*self.peer, server.url, "fail", "1"])
        member, score = server.call("ZRANGE", self.dead_set, 0, 0, "WITHSCORES")
        server.pipe(self.copies(server, member, score, job.size - 1))

    def check(self, job: Job) -> None:
        counts = (job.server.call("ZCARD", self.dead_set), job.server.call("LLEN", self.queue))
        expect("what is dead and what waits", counts, (0, job.size))

    def redrive(self, job: Job) -> Run:
        self.load(job)
        run = job.redrive(self.dead_set, job.size)
        self.check(job)
        return run

    def retry_all(self, job: Job) -> Run:
        self.load(job)
        run = self.own_retry(job)
        self.check(job)
        return run


class BullMQ(Framework):
    dead_set = "bull:orders:failed"
    queue = "bull:orders:wait"
    modules = REPOSITORY / "target/node/node_modules"
    peer = ["env", f"NODE_PATH={modules}", "node", str(PEERS / "bullmq_peer.js"), "--major", "6"]

    def copies(self, server: Server, member: bytes, score: bytes, count: int) -> Iterator[bytes]:
        for n in range(2, count + 2):
            yield encode("COPY", b"bull:orders:" + member, f"bull:orders:{n}")
            yield encode("ZADD", self.dead_set, int(score) - n, n)


class Sidekiq(Framework):
    dead_set = "dead"
    queue = "queue:orders"
    peer = ["ruby", str(PEERS / "sidekiq_peer.rb")]

    def copies(self, server: Server, member: bytes, score: bytes, count: int) -> Iterator[bytes]:
        jid = member.split(b'"jid":"')[1].split(b'"')[0]
        for n in range(count):
            yield encode(
                "ZADD", self.dead_set, str(float(score) - (n + 1) / 100), member.replace(jid, b"%024x" % n)
            )

    def own_retry(self, job: Job) -> Run:
        """Ruby's start-up is taken off, by timing the same call again on the empty set."""
        return Run(super().own_retry(job).seconds - super().own_retry(job).seconds)


class Rq(Framework):
    dead_set = "rq:failed:orders"
    queue = "rq:queue:orders"
    peer = [str(PYTHON_BIN / "python"), "-B", str(PEERS / "rq_peer.py")]

    def copies(self, server: Server, member: bytes, score: bytes, count: int) -> Iterator[bytes]:
        for n in range(count):
            copy = b"%08x" % n + member[8:]
            for prefix in [b"rq:job:", b"rq:results:"]:
                yield encode("COPY", prefix + member, prefix + copy)
            yield encode("ZADD", self.dead_set, score, copy)

    def own_retry(self, job: Job) -> Run:
        return timed(
            [str(PYTHON_BIN / "rq"), "requeue", "--all", "--queue", "orders", "--url", job.server.url]
        )


BULLMQ, SIDEKIQ, RQ = BullMQ(), Sidekiq(), Rq()
