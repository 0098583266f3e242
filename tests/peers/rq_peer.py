"""Drives the real RQ on the queue "orders". README.md has the shared commands. It adds:

--job JSON  more arguments for `enqueue`, such as {"failure_ttl": 3600}
--json      use the JSON serializer instead of pickle
"""

import time
from datetime import timedelta

from python_peer import announce, charge, options, report, senders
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


senders.append(send)
if options.command == "pause":
    suspension.suspend(queue.connection)
elif options.command == "resume":
    suspension.resume(queue.connection)
elif options.command == "retry":
    # These are the calls that `rq requeue --all` makes.
    registry = queue.failed_job_registry
    for job_id in registry.get_job_ids():
        registry.requeue(job_id)
else:
    for n in range(options.count):
        send(n)
    if options.command != "send":
        work()
report()
