"""The rows of the benchmark, and the targets of each."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import crowds
import far
import listen
import live_jobs
from jobs import BULLMQ, RQ, SIDEKIQ
from rig import Run
from workloads import EXPIRING, MIB, Job

import console


@dataclass(frozen=True)
class Row:
    work: str
    size: int
    run: Callable[[Job], Run]
    baseline_name: str = ""
    baseline: Callable[[Job], Run] | None = None
    # Bounds on redlq's time divided by the baseline's.
    must: float | None = None
    aim: float | None = None
    payload: int = 0
    cluster: bool = False
    # The work must read something large in one piece, so only its time has a target.
    holds_its_input: bool = False
    # The least and the most that each of the run's own figures may be.
    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)
    memory_mib: int = 48


AUDIT = Row("audit of one PEL", 1_000_000, Job.audit, "redis-cli XPENDING", Job.xpending, 0.65, 0.4)
TRIAGE = Row("triage of eggai entries", 1_000_000, Job.triage, "redis-cli XRANGE", Job.xrange, 0.35, 0.2)
WHERE = Row(
    "triage --where on the payload", 1_000_000, Job.triage_where, "redis-cli XRANGE", Job.xrange, 1, 0.5
)
STREAM = Row(
    "redrive of a stream", 200_000, Job.redrive_stream, "redis-cli --pipe", Job.pipe_of_xadd_and_xdel, 3.5, 2
)
LIST = Row("redrive of a list", 200_000, Job.redrive_list, "BabelQueue SDK", Job.sdk_redrive, 1 / 50, 1 / 150)
FILTERED = Row(
    "redrive of half a list", 200_000, Job.redrive_every_other, "unfiltered", Job.redrive_list, 3, 1.5
)
MATCH = Row("audit --match over a 5 ms link", 1000, Job.audit_match, "round trip", Job.round_trip, 100, 20)
HEAD = Row(
    "redrive to a stream whose first entry is 20 MiB",
    20_000,
    Job.redrive_behind_a_huge_entry,
    "a small first entry",
    Job.redrive_behind_a_small_entry,
    1.5,
    1,
    holds_its_input=True,
)


CONSOLE = Row(
    "the console, while it scans",
    1_000_000,
    console.browse,
    bounds={console.FIRST_PAINT: (0, 200), console.SLOWEST_KEY: (0, 50)},
    memory_mib=64,
)


def far_away(work: str, size: int, run: Callable[[Job], Run], per_trip: int) -> Row:
    return Row(f"{work} at 50 ms", size, run, bounds={far.PER_TRIP: (per_trip, math.inf)})


def large(row: Row) -> Row:
    return Row(f"{row.work}, 1 MiB each", 500, row.run, payload=MIB)


def cross_slot(row: Row) -> Row:
    return Row(f"{row.work} across slots", row.size, row.run, cluster=True)


ROWS = {
    "audit": AUDIT,
    "triage": TRIAGE,
    "where": WHERE,
    "stream": STREAM,
    "list": LIST,
    "filtered": FILTERED,
    "match": MATCH,
    "bullmq": Row("redrive of BullMQ jobs", 20_000, BULLMQ.redrive, "retryJobs()", BULLMQ.retry_all, 2, 1),
    "sidekiq": Row(
        "redrive of Sidekiq jobs", 9000, SIDEKIQ.redrive, "retry_all", SIDEKIQ.retry_all, 1 / 20, 1 / 40
    ),
    "rq": Row("redrive of RQ jobs", 5000, RQ.redrive, "rq requeue --all", RQ.retry_all, 1 / 15, 1 / 30),
    "bullmq-triage": Row(
        "triage of BullMQ jobs",
        100_000,
        live_jobs.triage_dead,
        "getJobs()",
        live_jobs.page_dead,
        1 / 3,
        1 / 6,
    ),
    "find": Row(
        "find among waiting BullMQ jobs",
        100_000,
        live_jobs.find,
        "getJobs()",
        live_jobs.page_waiting,
        1 / 4,
        1 / 6,
    ),
    "find-million": Row("find among waiting BullMQ jobs", 1_000_000, live_jobs.find),
    "purge": Row(
        "purge of half a Sidekiq queue",
        50_000,
        live_jobs.purge_half,
        "job.delete",
        live_jobs.sidekiq_removes_half,
        1 / 20,
        1 / 40,
    ),
    "reorder": Row("purge --reorder of half a Sidekiq queue", 1_000_000, live_jobs.purge_half_reordering),
    "scan": Row(
        "status among other keys",
        1_500_000,
        live_jobs.status_among_other_keys,
        bounds={live_jobs.PASSES: (1, 1)},
    ),
    "sidekiq-queues": Row("status of Sidekiq queues", 2000, crowds.status_of_queues),
    "sidekiq-id": Row(
        "redrive --id in a dead set",
        1_000_000,
        crowds.redrive_one_by_id,
        bounds={crowds.COMMANDS: (0, 10_000)},
    ),
    "sidekiq-canary": Row(
        "a canary beside a retry set",
        500_000,
        crowds.canary_beside_retries,
        bounds={crowds.READ_MIB: (0, 16)},
    ),
    "far-triage": far_away("triage", 100_000, far.triage, 800),
    "far-redrive": far_away("redrive of a stream", 50_000, far.redrive, 300),
    "far-destinations": far_away("redrive to 50 interleaved destinations", 10_000, far.interleaved, 50),
    "far-group": far_away("redrive --to-group", 5000, far.to_group, 25),
    "far-rate": Row("redrive --rate 500 at 50 ms", 5000, far.at_rate, bounds={far.RATE: (450, 500)}),
    "far-enforce": Row("enforce of idle queues at 50 ms", 50, far.enforce, bounds={far.TRIPS: (0, 30)}),
    "far-status": Row("status of lists at 50 ms", 50, far.status, bounds={far.TRIPS: (0, 20)}),
    "console": CONSOLE,
    "listen": Row(
        "one audit of --listen, with 2,000 other keys to a queue",
        500,
        listen.listen,
        bounds={listen.CPU: (0, 100), listen.GROWTH: (0, 4096)},
    ),
    "large-triage": large(TRIAGE),
    "large-stream": large(STREAM),
    "large-list": large(LIST),
    "slots-stream": cross_slot(STREAM),
    "slots-list": cross_slot(LIST),
    "huge-head": HEAD,
    "groups": Row(f"expiry of {EXPIRING} entries, by the stream's groups", 1000, Job.expire_among_groups),
    "policy-status": Row("status of a policy's queues", 10_000, Job.status_of_policy, holds_its_input=True),
    "policy-audit": Row("audit of a policy's queues", 10_000, Job.audit_of_policy, holds_its_input=True),
    "policy-enforce": Row(
        "enforce of a policy's queues", 10_000, Job.enforce_of_policy, holds_its_input=True
    ),
    "csv": Row("CSV of one error, by its bytes", 10_000_000, Job.csv_of_long_error, holds_its_input=True),
    "ids-stream": Row("triage of a stream, with an --id to 1,000 entries", 200_000, Job.triage_by_ids),
    "ids-list": Row("triage of a list, with an --id to 1,000 elements", 200_000, Job.triage_list_by_ids),
}
