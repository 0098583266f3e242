"""Work that touches little, on a Sidekiq server that holds much else."""

import json
import subprocess
import time
from collections.abc import Iterator

from rig import Run, encode
from workloads import Job, expect

COMMANDS = "commands"
READ_MIB = "MiB read"
DIED_AT = 1_700_000_000


def sidekiq_job(n: int, queue: str = "orders") -> str:
    failure = {"error_class": "Timeout", "error_message": "gateway timeout", "retry_count": 3}
    return json.dumps({"class": "Charge", "args": [n], "queue": queue, "jid": f"{n:024x}", **failure})


def sorted_set(key: str, numbers: range, start: float) -> Iterator[bytes]:
    return (encode("ZADD", key, str(start + n / 100), sidekiq_job(n)) for n in numbers)


def counter(job: Job, name: str) -> int:
    return int(job.server.call("INFO", "stats").split(f"{name}:".encode())[1].split()[0])


def status_of_queues(job: Job) -> Run:
    def queues() -> Iterator[bytes]:
        for n in range(job.size):
            yield encode("SADD", "queues", f"q{n}")
            yield encode("LPUSH", f"queue:q{n}", sidekiq_job(n, f"q{n}"))

    job.load_once(queues())
    run = job.redlq("status")
    expect("the number of queues", len(run.json()["queues"]), job.size)
    return run


def redrive_one_by_id(job: Job) -> Run:
    job.load_once(sorted_set("dead", range(job.size), DIED_AT))
    dead = sidekiq_job(job.size // 2)
    job.server.call("ZADD", "dead", str(DIED_AT + job.size / 200), dead)
    entry_id = job.redlq("triage", "dead", "--message-id", f"{job.size // 2:024x}").json()["entries"][0]["id"]
    before = counter(job, "total_commands_processed")
    run = job.redlq("redrive", "dead", "--id", entry_id)
    run.figures[COMMANDS] = counter(job, "total_commands_processed") - before
    expect("what moved", run.json()["moved"], 1)
    return run


def canary_beside_retries(job: Job) -> Run:
    job.load_once(sorted_set("retry", range(10, job.size), time.time() + 86_400))
    job.server.pipe(sorted_set("dead", range(10), DIED_AT))
    before = counter(job, "total_net_output_bytes")
    worker = [*job.server.cli, "-r", "-1", "BRPOP", "queue:orders", "0"]
    with subprocess.Popen(worker, stdout=subprocess.DEVNULL) as process:
        try:
            run = job.redlq("redrive", "dead", "--canary", "2", "--watch", "6s", "--yes")
        finally:
            process.kill()
    run.figures[READ_MIB] = (counter(job, "total_net_output_bytes") - before) / 2**20
    expect("what moved", run.json()["moved"], 10)
    return run
