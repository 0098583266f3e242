"""Drives the real RQ on the queue "orders". README.md has the shared commands. It adds:

--job JSON  more arguments for `enqueue`, such as {"failure_ttl": 3600}
--json      use the JSON serializer instead of pickle
"""

import sys
import time
from datetime import timedelta

from python_peer import STAGED, announce, charge, counts, options, report, senders
from redis import Redis
from rq import Queue, Retry, SimpleWorker, suspension
from rq.serializers import JSONSerializer

serializer = JSONSerializer if options.json else None
queue = Queue("orders", connection=Redis.from_url(options.url), serializer=serializer)


class Worker(SimpleWorker):
    """Does not fork, so the handler can count here. It takes no pub/sub commands, since
    stopping their thread now and then delays the exit by a minute."""

    def subscribe(self):
        pass

    def unsubscribe(self):
        pass


def work():
    must_stay = announce()
    while must_stay() or queue.count:
        if queue.count or options.recover:
            worker = Worker([queue], connection=queue.connection, serializer=serializer)
            worker.work(burst=True, with_scheduler=options.recover)
        else:
            time.sleep(0.01)


def send(n):
    if options.delayed:
        queue.enqueue_in(timedelta(seconds=1), charge, n=n)
    else:
        queue.enqueue(charge, kwargs={"n": n}, retry=Retry(max=2), **options.job)


def stage():
    hour = Retry(max=2, interval=3600)
    for n, retry in [(5, None), (6, None), (2, hour), (12, hour)]:
        queue.enqueue(charge, kwargs={"n": STAGED + n}, retry=retry)
    work()
    if options.hang:
        worker = Worker([queue], connection=queue.connection, serializer=serializer)
        held = queue.enqueue(charge, n=STAGED + 1)
        queue.remove(held)
        if hasattr(worker, "prepare_execution"):
            worker.prepare_execution(held)
        worker.prepare_job_execution(held)
        queue.enqueue(charge, n=STAGED + 4, depends_on=held)
    for n in [3, 13]:
        queue.enqueue_in(timedelta(hours=n), charge, n=STAGED + n)
    for n in [0, 10]:
        queue.enqueue(charge, n=STAGED + n)
    registries = {
        "active": "started",
        "delayed": "scheduled",
        "blocked": "deferred",
        "done": "finished",
        "dead": "failed",
    }
    counts.update({state: len(getattr(queue, f"{name}_job_registry")) for state, name in registries.items()})
    counts["waiting"] = queue.count


senders.append(send)
if options.command == "stage":
    stage()
elif options.command == "churn":
    print("READY", file=sys.stderr, flush=True)
    while True:
        queue.enqueue(charge, n=1, depends_on=[queue.enqueue(charge, n=0) for _ in range(2)])
        time.sleep(0.2)
elif options.command == "promote":
    # These are the calls that RQ's scheduler makes once a job is due.
    for job_id in queue.scheduled_job_registry.get_job_ids():
        queue._enqueue_job(queue.fetch_job(job_id))
        queue.scheduled_job_registry.remove(job_id)
elif options.command == "remove":
    for job_id in (
        queue.job_ids + queue.scheduled_job_registry.get_job_ids() + queue.finished_job_registry.get_job_ids()
    ):
        queue.fetch_job(job_id).delete()
elif options.command == "pause":
    suspension.suspend(queue.connection)
elif options.command == "resume":
    suspension.resume(queue.connection)
elif options.command == "retry":
    # These are the calls that `rq requeue --all` makes.
    registry = queue.failed_job_registry
    for job_id in registry.get_job_ids():
        registry.requeue(job_id)
else:
    for n in range(options.first, options.first + options.count):
        send(n)
    if options.command != "send":
        work()
report()
