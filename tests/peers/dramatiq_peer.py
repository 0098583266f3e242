"""Drives the real Dramatiq on the queue "orders". README.md has the commands; Dramatiq has no retry."""

import sys
import time

import dramatiq
from dramatiq.brokers.redis import RedisBroker
from dramatiq.middleware import Retries
from python_peer import STAGED, announce, charge, counts, options, report, senders

if options.command == "retry":
    sys.exit("Dramatiq has no retry of its own.")

broker = RedisBroker(url=options.url, middleware=[Retries()])
if options.recover:
    # Upkeep otherwise rides on one call in a thousand.
    broker.maintenance_chance = 1_000_000
# The default broker would connect to port 6379.
dramatiq.set_broker(broker)
actor = dramatiq.actor(charge, queue_name="orders", max_retries=2, min_backoff=10, max_backoff=20)
senders.append(lambda n: actor.send(n=n))
for n in range(options.first, options.first + options.count):
    actor.send_with_options(kwargs={"n": n}, delay=1_000 if options.delayed else None)
if options.command == "stage":
    worker = dramatiq.Worker(broker, worker_timeout=20, worker_threads=1)
    worker.start()
    actor.send_with_options(kwargs={"n": STAGED + 6}, max_retries=1)
    for n in [2, 12]:
        actor.send_with_options(kwargs={"n": STAGED + n}, min_backoff=3_600_000, max_backoff=7_200_000)
    while broker.client.exists("dramatiq:orders.msgs") or not broker.client.exists("dramatiq:orders.XQ"):
        time.sleep(0.01)
    worker.stop()
    if options.hang:
        actor.send(n=STAGED + 1)
        next(broker.consume("orders", prefetch=1))
    for n in [0, 10, 3, 13]:
        actor.send_with_options(kwargs={"n": STAGED + n}, delay=3_600_000 if n % 10 else None)
    # Dramatiq has no count of its own for a state, so these are the numbers that were staged.
    counts.update(waiting=2, active=int(options.hang), delayed=4, dead=1)
if options.command in ("send", "stage"):
    report()
    sys.exit()

worker = dramatiq.Worker(broker, worker_timeout=20, worker_threads=2)
worker.start()
must_stay = announce()
# A message stays in one of these hashes until it is acked or dead.
while must_stay() or broker.client.exists("dramatiq:orders.msgs", "dramatiq:orders.DQ.msgs"):
    time.sleep(0.01)
worker.stop()
report()
