"""Searches and purges among jobs that are not dead, and what each framework's own API takes for the same."""

import json
from collections.abc import Iterator

from jobs import BULLMQ, SIDEKIQ
from rig import Run, encode, timed
from workloads import Job, expect

PASSES = "passes"
# redlq asks the server to look at this many keys in one step of a scan.
SCAN_STEP = 2000


def load_waiting_bullmq(job: Job) -> None:
    """The last job alone holds the word that is looked for."""
    server = job.server
    if server.call("DBSIZE"):
        return
    timed([*BULLMQ.peer, server.url, "send", "1"])

    def copies() -> Iterator[bytes]:
        for n in range(2, job.size + 1):
            yield encode("COPY", "bull:orders:1", f"bull:orders:{n}")
            yield encode("LPUSH", BULLMQ.queue, n)
        yield encode("HSET", f"bull:orders:{job.size}", "data", '{"note":"needle"}')

    server.pipe(copies())


def find(job: Job) -> Run:
    load_waiting_bullmq(job)
    run = job.redlq("find", "needle", "orders")
    expect("what was found", [match["id"] for match in run.json()["matches"]], [str(job.size)])
    return run


def page_waiting(job: Job) -> Run:
    load_waiting_bullmq(job)
    return timed([*BULLMQ.peer, job.server.url, "page"])


def triage_dead(job: Job) -> Run:
    if not job.server.call("DBSIZE"):
        BULLMQ.load(job)
    run = job.redlq("triage", BULLMQ.dead_set)
    expect("the count of each cause", [cause["count"] for cause in run.json()["causes"]], [job.size])
    return run


def page_dead(job: Job) -> Run:
    return timed([*BULLMQ.peer, job.server.url, "page", "--failing"])


def load_waiting_sidekiq(job: Job) -> None:
    def jobs() -> Iterator[bytes]:
        yield encode("SADD", "queues", "orders")
        for n in range(job.size):
            member = {"class": "Charge", "args": [{"n": n}], "queue": "orders", "jid": f"{n:024x}"}
            yield encode("LPUSH", SIDEKIQ.queue, json.dumps({**member, "enqueued_at": 1_700_000_000.5}))

    job.server.reset(jobs())


def purge_half(job: Job, *flags: str) -> Run:
    load_waiting_sidekiq(job)
    odd = ".payload[0].n % 2 == 1"
    run = job.redlq("purge", "orders", "--state", "waiting", "--where", odd, "--yes", *flags)
    expect("what waits", job.server.call("LLEN", SIDEKIQ.queue), job.size - job.size // 2)
    return run


def purge_half_reordering(job: Job) -> Run:
    return purge_half(job, "--reorder")


def sidekiq_removes_half(job: Job) -> Run:
    load_waiting_sidekiq(job)
    run = timed([*SIDEKIQ.peer, job.server.url, "remove-odd"])
    expect("what waits", job.server.call("LLEN", SIDEKIQ.queue), job.size - job.size // 2)
    return run


def status_among_other_keys(job: Job) -> Run:
    def keys() -> Iterator[bytes]:
        yield encode("XGROUP", "CREATE", "orders", "billing", 0, "MKSTREAM")
        yield from (encode("SET", f"cache:{n}", "x") for n in range(job.size))

    job.load_once(keys())
    job.server.call("CONFIG", "RESETSTAT")
    run = job.redlq("status")
    steps = int(job.server.call("INFO", "commandstats").split(b"cmdstat_scan:calls=")[1].split(b",")[0])
    run.figures[PASSES] = round(steps * SCAN_STEP / job.size)
    expect("the queues", [queue["name"] for queue in run.json()["queues"]], ["orders"])
    return run
