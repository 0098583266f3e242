"""Drives the real Celery on the queue "orders". README.md has the commands; Celery has no retry and no pause.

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
from python_peer import announce, charge, options, report, senders
from redis import Redis

# A message is in no key for a moment after it is fetched, so one look at an empty queue is not enough.
QUIET_LOOKS = 10

if options.command in ("retry", "pause", "resume"):
    sys.exit(f"Celery has no {options.command} of its own.")

app = Celery(broker=options.url, backend=options.url)
app.conf.update(task_default_queue="orders", task_acks_late=True, result_extended=True)
app.conf.update(options.job.get("conf", {}))
retries = {"autoretry_for": (ConnectionError,), "max_retries": 2, "default_retry_delay": 0}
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


@worker_ready.connect
def watch(**_: object) -> None:
    threading.Thread(target=leave_when_idle, daemon=True).start()


senders.append(send)
for n in range(options.count):
    send(n)
if options.command == "send":
    report()
else:
    app.conf.worker_redirect_stdouts = False
    app.worker_main(["--quiet", "worker", "--pool=solo", "--without-mingle", "--without-gossip"])
