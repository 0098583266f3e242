"""Drives the real Celery on the queue "orders". It has `fail`, `send`, `work` and `stage` of README.md.

Results are extended, and kept in the broker's database. `--job JSON` may have these members:

conf   more settings, such as {"result_backend": "redis://…/1", "broker_transport_options": {"sep": ":"}}
send   more arguments for `apply_async`, such as {"priority": 5, "countdown": 7200}
task   more options of the task, such as {"default_retry_delay": 600}
"""

import os
import sys
import threading
import time

from celery import Celery
from celery.signals import worker_ready
from python_peer import STAGED, announce, charge, counts, options, report, senders
from redis import Redis

# A message is in no key for a moment after it is fetched, so one look at an empty queue is not enough.
QUIET_LOOKS = 10
# Staged tasks wait this many seconds, which is within the visibility timeout.
BACKOFF = 3000

if options.command in ("retry", "pause", "resume", "promote", "remove", "churn"):
    sys.exit(f"Celery has no {options.command} of its own.")

app = Celery(broker=options.url, backend=options.url)
app.conf.update(task_default_queue="orders", task_acks_late=True, result_extended=True)
app.conf.update(options.job.get("conf", {}))
delay = BACKOFF if options.command == "stage" else 0
retries = {"autoretry_for": (ConnectionError,), "max_retries": 2, "default_retry_delay": delay}
task = app.task(charge, **retries | options.job.get("task", {}))


def send(n: int) -> None:
    task.apply_async((n,), **{"countdown": 1 if options.delayed else None} | options.job.get("send", {}))


def unfinished_keys() -> list[str]:
    transport = app.conf.broker_transport_options
    prefix, separator = transport.get("global_keyprefix", ""), transport.get("sep", "\x06\x16")
    queue = prefix + app.conf.task_default_queue
    return [prefix + "unacked", queue, *(f"{queue}{separator}{step}" for step in range(1, 10))]


def leave_when_idle() -> None:
    must_stay, client, quiet_looks = announce(), Redis.from_url(options.url), 0
    while quiet_looks < QUIET_LOOKS:
        quiet_looks = 0 if must_stay() or client.exists(*unfinished_keys()) else quiet_looks + 1
        time.sleep(0.03)
    report()
    sys.stdout.flush()
    # A warm shutdown takes seconds, and there is nothing left to give back.
    os._exit(0)


def leave_when_staged() -> None:
    """Leaves as a killed worker does, so that the tasks which wait for their time stay fetched."""
    client = Redis.from_url(options.url)
    results = [task.apply_async((STAGED + 5,)), task.apply_async((STAGED + 6,), retries=2)]
    for n in [3, 13]:
        task.apply_async((STAGED + n,), countdown=BACKOFF)
    for n in [2, 12]:
        task.delay(STAGED + n)
    quiet_looks = 0
    while quiet_looks < QUIET_LOOKS:
        is_settled = all(result.ready() for result in results) and client.hlen("unacked") == 4
        quiet_looks = quiet_looks + 1 if is_settled and not client.exists("orders") else 0
        time.sleep(0.03)
    os._exit(0)


@worker_ready.connect
def watch(**_: object) -> None:
    leave = leave_when_staged if options.command == "stage" else leave_when_idle
    threading.Thread(target=leave, daemon=True).start()


def work() -> None:
    app.conf.worker_redirect_stdouts = False
    app.worker_main(["--quiet", "worker", "--pool=solo", "--without-mingle", "--without-gossip"])


def stage() -> None:
    if os.fork() == 0:
        work()
    os.wait()
    if options.hang:
        send(STAGED + 1)
        app.connection().SimpleQueue("orders").get()
    for n in [0, 10]:
        send(STAGED + n)
    # Celery has no count of its own for a state, so these are the numbers that were staged.
    counts.update(waiting=2, active=int(options.hang), delayed=4, done=1, dead=1)


senders.append(send)
for n in range(options.first, options.first + options.count):
    send(n)
if options.command == "stage":
    stage()
elif options.command != "send":
    work()
report()
# An orderly exit would give back what was fetched.
sys.stdout.flush()
os._exit(0)
