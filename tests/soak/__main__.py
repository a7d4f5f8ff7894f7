"""Send jobs through the real handlers while things go wrong, and check how they end."""

import argparse
import logging
import os
import random
import sys
import time
import uuid
import warnings
from collections import Counter
from contextlib import redirect_stdout
from io import StringIO
from unittest.mock import patch

import pytest_socket

from c7score.languages.outcomes import Outcome
from c7score.sources.files import read_file
from tests.soak.checks import Checks
from tests.soak.clock import START, Clock
from tests.soak.outside import Outside
from tests.soak.stack import DEAD_LETTERS, Stack
from tests.soak.template import ROOT, Template
from tests.soak.users import CONTEXT7_IDS, Users

MAX_RUNNING_JOBS = 8
SECONDS_BETWEEN_VISITS = 10
QUOTA_OUTAGE_SECONDS, BUS_OUTAGE_SECONDS = 240, 900
PATIENCE_SECONDS = 3 * 3600
SHOWN_PROBLEMS = 30
# Whatever the shell holds is dropped, and the process can open no socket.
ENVIRONMENT = {
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:3",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "POWERTOOLS_TRACE_DISABLED": "true",
}


class Soak:
    def __init__(self, size, seed, fault_rate):
        self.size, self.random, self.clock = size, random.Random(seed), Clock()
        # The service's own jitter.
        random.seed(seed)
        template = Template({"Judge": "openai", "MaxRunningJobs": str(MAX_RUNNING_JOBS)})
        listed = list(read_file(ROOT / "examples" / "tidewatch.txt").entries)[:4]
        self.outside = Outside(self.clock, self.random, dict.fromkeys(CONTEXT7_IDS, listed))
        os.environ.clear()
        os.environ.update(ENVIRONMENT | template.environment() | self.outside.environment)
        self.stack = Stack(self.clock, self.random, template, fault_rate)
        self.users = Users(self.clock, self.random, self.stack, size)
        self.dead_letters = 0

    def run(self):
        def new_id():
            return uuid.UUID(bytes=self.random.randbytes(16), version=4)

        with (
            self.stack.network.connected(),
            self.outside.connected(),
            patch.object(uuid, "uuid4", new_id),
            # Packages are unpacked, but a type checker's process cannot follow the simulated clock.
            patch("c7score.languages.python.checker.check", lambda *_: Outcome()),
            redirect_stdout(StringIO()),
        ):
            self.clock.run(self._scenario)
        return list(Checks(self.stack, self.users).problems())

    def _scenario(self):
        self._visit_until(0.3)
        self.outside.use_up_quota(QUOTA_OUTAGE_SECONDS)
        self._visit_until(0.6)
        self.stack.network.take_down("events", BUS_OUTAGE_SECONDS)
        self._visit_until(1)
        self._settle()
        # What an operator does after the alarms.
        self._replay_dead_letters()
        self.users.replay(failed=True)
        self._settle()
        self._replay_dead_letters()

    def _replay_dead_letters(self):
        # A replay's own messages can become dead letters too.
        for _ in range(3):
            if letters := self.stack.sqs.queues[DEAD_LETTERS].messages:
                self.dead_letters += len(letters)
                self.users.replay(deadLetters=True)
                self._settle()

    def _visit_until(self, share):
        # Bounded, so that a service which makes no jobs is reported and not waited for.
        for _ in range(self.size * 2):
            if len(self.stack.table.jobs) >= share * self.size:
                return
            self.clock.spawn(self.users.visit)
            self.clock.sleep(self.random.expovariate(1 / SECONDS_BETWEEN_VISITS))

    def _settle(self):
        """Wait until nothing is left to do, or until no job has ended for hours."""
        ended, deadline = None, None
        while True:
            self.clock.sleep(30)
            jobs = self.stack.table.jobs
            succeeded = {key for key, job in jobs.items() if job["status"] == "succeeded"}
            owed = {key for key in succeeded if jobs[key]["kind"] != "replay"}
            if self.stack.is_idle() and not self.users.busy and owed <= {*self.stack.bus.announced}:
                return
            if ended != len(succeeded):
                ended, deadline = len(succeeded), self.clock.now + PATIENCE_SECONDS
            if self.clock.now > deadline:
                return

    def summary(self):
        jobs, network = self.stack.table.jobs.values(), self.stack.network
        return {
            "jobs": _counts(Counter(job["status"] for job in jobs)),
            "made by": _counts(Counter(f"{job['origin']} {job['kind']}" for job in jobs)),
            "failed by": _counts(Counter(job["error"]["type"] for job in jobs if job.get("error"))),
            "libraries": len({job["library"] for job in jobs if job["kind"] == "score"}),
            "states": _counts(self.stack.machine.visited),
            "AWS calls": f"{network.calls:,}",
            "AWS faults": _counts(network.faults),
            "dead letters": self.dead_letters,
            "judge replies": _counts(self.outside.replies),
            "simulated": f"{(self.clock.now - START) / 60:.0f} min",
        }


def _counts(counter):
    parts = ", ".join(f"{name}: {count:,}" for name, count in counter.most_common())
    return f"{counter.total():,} ({parts})"


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("--jobs", type=int, default=1000, help="the least number of jobs")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=float, default=0.04, help="the share of AWS calls")
    given = parser.parse_args()
    if given.jobs < 1 or not 0 <= given.faults < 1:
        parser.error("give --jobs from 1, and --faults from 0 to below 1")
    pytest_socket.disable_socket()
    logging.disable()
    warnings.simplefilter("ignore")
    soak = Soak(given.jobs, given.seed, given.faults)
    problems = soak.run()
    for name, value in (soak.summary() | {"CPU time": f"{time.process_time():.0f} s"}).items():
        print(f"{name:14} {value}")
    for problem in problems[:SHOWN_PROBLEMS]:
        print(f"problem: {problem}")
    print(f"{len(problems)} problems with --jobs {given.jobs} --seed {given.seed}")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
