"""`audit --listen` beside many queues and many more other keys: its cost to the server, and its memory."""

import json
import re
import subprocess
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig import LOOPBACK, BenchError, Run, Server, encode
from workloads import Job, expect

CPU = "server CPU, 0.01%"
GROWTH = "memory growth, KiB"
KEYS_FOR_EACH_QUEUE = 2000
JOBS_IN_EACH_STATE = 20
AUDITS_FOR_EACH_QUEUE = 2
# These three are the monitor's own: how often it audits, and how long it pauses after a scan.
EVERY = 30
PAUSE_FACTOR = 500
LONGEST_PAUSE = 1800


def queues(count: int) -> Iterator[bytes]:
    """Half are BullMQ's and half Sidekiq's, each with a worker and with jobs in every state."""
    now = int(time.time())
    served = [f"s{n}" for n in range(count // 2)]
    yield encode("SADD", "processes", "w")
    yield encode("HSET", "w", "info", json.dumps({"queues": served}))
    for name in served:
        yield encode("SADD", "queues", name)
        for n in range(JOBS_IN_EACH_STATE):
            job = {"class": "Ok", "args": [n], "queue": name, "jid": f"{name}-{n}", "enqueued_at": now}
            yield encode("LPUSH", f"queue:{name}", json.dumps(job))
            for key in ["retry", "schedule", "dead"]:
                yield encode("ZADD", key, now + 86_400, json.dumps(job))
    for queue in range(count - len(served)):
        base = f"bull:b{queue}:"
        yield encode("HSET", base + "meta", "opts.maxLenEvents", 10_000)
        yield encode("SET", base + "stalled-check", 1)
        for n in range(JOBS_IN_EACH_STATE):
            for state in ["wait", "delayed", "completed", "failed"]:
                job_id = f"{state}{n}"
                yield encode("HSET", base + job_id, "name", "ok", "opts", "{}", "timestamp", now * 1000)
                if state == "wait":
                    yield encode("LPUSH", base + state, job_id)
                else:
                    yield encode("ZADD", base + state, (now + 86_400) * 4_096_000, job_id)


def keys(size: int) -> Iterator[bytes]:
    yield from queues(size)
    for n in range(size * KEYS_FOR_EACH_QUEUE):
        yield encode("SET", f"cache:{n}", "x")


def server_cpu(server: Server) -> float:
    return sum(map(float, re.findall(rb"used_cpu_(?:sys|user):([\d.]+)", server.call("INFO", "cpu"))))


def connections(server: Server) -> int:
    """Each audit makes one."""
    return int(server.call("INFO", "stats").split(b"total_connections_received:")[1].split()[0])


class Monitor:
    def __init__(self, process: subprocess.Popen[bytes], server: Server, first: int) -> None:
        self.process, self.server, self.first = process, server, first
        assert process.stderr
        found = re.search(rb"http://\S+", process.stderr.readline())
        if not found:
            raise BenchError("the monitor did not start")
        self.url = found[0].decode()

    def wait_for(self, audits: int) -> None:
        while connections(self.server) <= self.first + audits:
            if self.process.poll() is not None:
                raise BenchError("the monitor ended")
            time.sleep(0.05)

    def metrics(self) -> str:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url) as answer:
            return str(answer.read().decode())

    def kib(self, field: str) -> int:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(f"{field}:")[1].split()[0])


@contextmanager
def monitor(job: Job) -> Iterator[Monitor]:
    """It audits without a pause, so that a thousand audits do not take eight hours."""
    line = [job.binary, "audit", "--match", "*", "--url", job.server.url, "--delay-warn", "1d"]
    line += ["--listen", f"{LOOPBACK}:0", "--every", "1ms"]
    first = connections(job.server)
    with subprocess.Popen(line, stderr=subprocess.PIPE, cwd=job.server.folder) as process:
        try:
            yield Monitor(process, job.server, first)
        finally:
            process.kill()


def listen(job: Job) -> Run:
    """Measures the server's time for an audit and for a scan, and spreads each over its usual interval."""
    job.load_once(keys(job.size))
    audits = job.size * AUDITS_FOR_EACH_QUEUE
    warm_up = max(2, audits // 10)
    job.server.call("SLOWLOG", "RESET")
    cpu_at_start, started = server_cpu(job.server), time.perf_counter()
    with monitor(job) as running:
        running.wait_for(1)
        first_cpu, first_seconds = server_cpu(job.server) - cpu_at_start, time.perf_counter() - started
        calls = job.server.calls_ms()
        running.wait_for(warm_up)
        cpu_when_warm, peak_when_warm, warm_at = (
            server_cpu(job.server),
            running.kib("VmHWM"),
            time.perf_counter(),
        )
        running.wait_for(warm_up + audits)
        audit_cpu = (server_cpu(job.server) - cpu_when_warm) / audits
        audit_seconds = (time.perf_counter() - warm_at) / audits
        metrics, peak = running.metrics(), running.kib("VmHWM")
    waiting = re.findall(rf'^redlq_jobs{{.*state="waiting"}} {JOBS_IN_EACH_STATE}$', metrics, re.MULTILINE)
    expect("the number of queues", len(waiting), job.size)
    expect("the number of errors", re.findall(r"^redlq_audit_errors (\d+)", metrics, re.MULTILINE), ["0"])

    scan_interval = max(4 * EVERY, min(LONGEST_PAUSE, PAUSE_FACTOR * (first_seconds - audit_seconds)))
    share = audit_cpu / EVERY + max(0, first_cpu - audit_cpu) / scan_interval
    figures = {CPU: share * 10_000, GROWTH: peak - peak_when_warm}
    return Run(audit_seconds, peak / 1024, calls_ms=calls, figures=figures)
