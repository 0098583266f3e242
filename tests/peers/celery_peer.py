"""Drives the real Celery on the queue "orders". It has only `send` and `work`, which runs until killed."""

from celery import Celery
from python_peer import announce, charge, options, report, senders

app = Celery(broker=options.url)
app.conf.update(task_default_queue="orders", task_acks_late=True)
task = app.task(charge)
senders.append(task.delay)
for n in range(options.count):
    task.delay(n)
if options.command == "work":
    announce()
    app.worker_main(["--quiet", "worker", "--pool=solo", "--without-mingle", "--without-gossip"])
report()
