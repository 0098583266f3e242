"""What the RQ, Dramatiq and Celery peers share: the command line, the handler and the end of input."""

import argparse
import json
import logging
import sys
import threading
import time
from collections import Counter
from urllib.parse import urlsplit

COMMANDS = ["fail", "work", "retry", "send", "pause", "resume", "stage", "promote", "remove", "churn"]

parser = argparse.ArgumentParser()
parser.add_argument("url")
parser.add_argument("command", choices=COMMANDS)
parser.add_argument("count", type=int, nargs="?", default=0)
for flag in ["failing", "until-eof", "endless", "hang", "slow", "delayed", "recover"]:
    parser.add_argument(f"--{flag}", action="store_true")
parser.add_argument("--job", type=json.loads, default={})
parser.add_argument("--json", action="store_true")
parser.add_argument("--first", type=int, default=0)
options = parser.parse_args()

# Without a port the client would fall back to 6379, where a real server may be.
if urlsplit(options.url).port is None:
    parser.error("The URL needs a port.")

logging.disable(logging.CRITICAL)
STAGED = 7_000_000
counts = {}
handled = []
readers = []
# A peer puts its function for enqueuing a job here.
senders = []


def charge(n):
    if options.endless:
        senders[0](n)
    if options.hang and options.command != "stage":
        print("HANGING", file=sys.__stderr__, flush=True)
        threading.Event().wait()
    if options.slow and any(reader.is_alive() for reader in readers):
        time.sleep(0.01)
    handled.append(n)
    if options.command == "fail" or options.failing or (options.command == "stage" and n % 10 in (2, 6)):
        raise ConnectionError(f"gateway timeout for order {n}")


def announce():
    """Says that the worker is ready, and returns a function that tells whether it must stay."""
    if not options.until_eof:
        return lambda: False
    reader = threading.Thread(target=sys.stdin.read, daemon=True)
    reader.start()
    readers.append(reader)
    print("READY", file=sys.stderr, flush=True)
    return reader.is_alive


def report():
    print(json.dumps({"runs": Counter(handled), "counts": counts}))
