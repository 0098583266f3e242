"""Work on a server that is 50 ms away, as it is from a laptop through a VPN.

A round trip is counted as 50 ms of the run's whole time, so connecting and computing count too.
"""

from collections.abc import Callable
from itertools import chain

from letters import babelqueue
from rig import LOOPBACK, Run, encode, slow_link
from workloads import EGGAI_RETRY, Job, expect

DELAY = 0.05
DESTINATIONS = 50
PER_TRIP = "entries a round trip"
TRIPS = "round trips"
RATE = "entries a second"


def far(job: Job, work: Callable[[str], Run]) -> Run:
    with slow_link(job.server.port, DELAY) as port:
        run = work(f"redis://{LOOPBACK}:{port}")
    trips = run.seconds / DELAY
    run.figures = {TRIPS: trips, PER_TRIP: job.size / trips}
    return run


def triage(job: Job) -> Run:
    return far(job, job.triage)


def redrive(job: Job) -> Run:
    return far(job, lambda url: job.redrive_stream(url=url))


def at_rate(job: Job) -> Run:
    """The rate is that at which the destination got them, by the times in their new ids."""
    run = far(job, lambda url: job.redrive_stream("--rate", "500", url=url))
    entries = job.server.call("XRANGE", EGGAI_RETRY, "-", "+")
    times = [int(entry_id.split(b"-")[0]) / 1000 for entry_id, _ in entries]
    # The first batch starts the clock, so it is not counted.
    later = [time for time in times if time > times[0] + DELAY / 2]
    run.figures[RATE] = len(later) / (times[-1] - times[0]) if later else 0
    return run


def interleaved(job: Job) -> Run:
    def letter(n: int, dead: bool) -> bytes:
        return babelqueue(n, dead).replace(b'"orders"', b'"q%d"' % (n % DESTINATIONS))

    job.server.reset(encode("RPUSH", "failures", letter(n, True)) for n in range(job.size))
    run = far(job, lambda url: job.redrive("failures", job.size, "--create", url=url))
    for queue in range(min(DESTINATIONS, job.size)):
        job.expect_holds(f"q{queue}", (letter(n, False) for n in range(queue, job.size, DESTINATIONS)))
    return run


def to_group(job: Job) -> Run:
    ids = [f"{n + 1}-0" for n in range(job.size)]
    originals = (encode("XADD", "orders", one, "sku", one) for one in ids)
    letters = (encode("XADD", "orders:dlq", "*", "sku", one, "original_id", one) for one in ids)
    job.server.reset(chain(originals, letters, [encode("XGROUP", "CREATE", "orders", "billing", "$")]))
    run = far(job, lambda url: job.redrive("orders:dlq", job.size, "--to-group", "billing", url=url))
    expect("the group's pending count", job.server.call("XPENDING", "orders", "billing")[0], job.size)
    return run


def enforce(job: Job) -> Run:
    names = [f"q{n}" for n in range(job.size)]
    job.load_once(encode("XGROUP", "CREATE", name, "g", 0, "MKSTREAM") for name in names)
    tables = "".join(
        f"[dead_letters.{name}-dlq]\nmax_len = 1000\n"
        f"[queues.{name}]\nmax_delivery_attempts = 3\nttl = '1d'\ndead_letter = '{name}-dlq'\n"
        for name in names
    )
    run = far(job, lambda url: job.redlq("enforce", "--yes", "--config", job.policy(tables), url=url))
    expect("what was done", (run.json()["actions"], run.json()["warnings"]), ([], []))
    return run


def status(job: Job) -> Run:
    job.load_once(encode("RPUSH", f"q{n}.dlq", babelqueue(n, True)) for n in range(job.size))
    run = far(job, lambda url: job.redlq("status", url=url))
    expect("the count of rows", len(run.json()["queues"]), job.size)
    return run
