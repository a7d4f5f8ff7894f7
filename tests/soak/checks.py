"""Compare what the stack stored with what the users sent. Each check yields what is wrong.

The order for latest is worked out from the users' own numbering, never from a stored `order`.
"""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from tests.soak.stack import DEAD_LETTERS, RESULTS, UPLOADS
from tests.soak.users import CONTEXT7_IDS, Edition

ENDED = ("succeeded", "failed")
# How each input's number shows in a result.
MARKS = {
    "snippets": r"snippets-edition-(\d+)",
    "questions": r"questions-edition-(\d+)",
    "package": r'"tidewatch (\d+)\.0"',
    "answers": r"answers-edition-(\d+)",
}


@dataclass(frozen=True)
class Job:
    id: str
    item: dict
    snippets: Edition | None
    questions: Edition | None
    package: Edition | None
    answers: Edition | None
    should_succeed: bool
    competes: bool
    rank: tuple

    def __str__(self):
        what = ", ".join(f"{part} {_number(getattr(self, part))}" for part in MARKS)
        return f"{self.item['origin']} job {self.id} of {self.item['library']} ({what})"


class Checks:
    def __init__(self, stack, users):
        self._stack, self._users, self._items = stack, users, stack.table.jobs
        self._replays = dict(users.replays)
        for job_id, overridden in users.replays.items():
            item = self._items.get(job_id, {})
            if item.get("kind") == "replay" and item["status"] == "succeeded":
                queued = json.loads(self._read(item["resultKey"]))["jobIds"]
                self._replays = dict.fromkeys(queued, overridden) | self._replays
        self._jobs = [
            self._job(job_id) for job_id, item in self._items.items() if item["kind"] != "replay"
        ]
        self._by_library = defaultdict(list)
        for job in self._jobs:
            if job.item["kind"] == "score":
                self._by_library[job.item["library"]].append(job)

    def problems(self):
        yield from self._stack.functions.bugs
        yield from self._users.problems
        yield from self._every_request_makes_one_job()
        yield from self._every_upload_makes_one_job()
        yield from self._every_job_ends_once()
        for job in self._jobs:
            yield from self._status_is_right(job)
            if job.item["status"] == "succeeded":
                yield from self._result_is_right(job)
        for library, jobs in self._by_library.items():
            yield from self._history_is_right(library, jobs)
            yield from self._newest_inputs_are_scored(library, jobs)
            yield from self._newest_attachments_lead(library, jobs)
            yield from self._latest_is_right(library, jobs)
        for message in self._stack.sqs.queues[DEAD_LETTERS].messages.values():
            yield f"a dead letter is left after their replay: {message.body}"

    def _every_request_makes_one_job(self):
        promised = {*self._users.requests, *self._replays}
        for job_id in sorted(promised - self._items.keys()):
            yield f"job {job_id} was accepted, but is not in the table"
        # A try that dies can queue a job for a letter, which the replay then does not meet again
        # and so leaves out of its list. Such a job still bears the time of the request.
        revivals = {self._items[each]["requestedAt"] for each in self._users.dead_letter_replays}
        for job_id, item in self._items.items():
            asked = job_id in promised or item["requestedAt"] in revivals
            if item["origin"] != "upload" and not asked:
                yield f"{item['origin']} job {job_id} is one that no answer of the API named"
        for job_id, sent in self._users.requests.items():
            job = self._job(job_id) if job_id in self._items else None
            for part in ("snippets", "questions"):
                if job and getattr(sent, part) not in (None, getattr(job, part)):
                    yield f"{job} does not have the {part} of its request"

    def _every_upload_makes_one_job(self):
        jobs = [job for job in self._jobs if job.item["origin"] == "upload"]
        made = Counter((job.snippets, job.questions, job.package, job.answers) for job in jobs)
        for inputs, count in made.items():
            if count > 1:
                yield f"{count} jobs were made for the uploads {inputs}"
        scored = {job.snippets for job in jobs}
        editions = [*self._users.snippets.values(), *self._users.questions.values()]
        editions += [*self._users.packages.values(), *self._users.answers.values()]
        for edition in self._users.snippets.values():
            if edition.uploaded and edition not in scored:
                yield f"no job was made for the snippets {edition}"
        uploads = Counter(each.library for each in editions if each.uploaded)
        for library, count in Counter(job.item["library"] for job in jobs).items():
            if count > uploads[library]:
                yield f"{uploads[library]} uploads to {library} made {count} jobs"

    def _every_job_ends_once(self):
        for job_id, item in self._items.items():
            states = self._stack.table.items[f"JOB#{job_id}", "JOB"]
            statuses = [status for status, _ in groupby(each["status"] for each in states)]
            if (
                statuses[:-1] not in (["queued"], ["queued", "running"])
                or statuses[-1] not in ENDED
            ):
                yield f"job {job_id} did not end once: it was {', then '.join(statuses)}"
            if item["kind"] == "replay" and item["status"] == "failed":
                yield f"the large replay {job_id} failed: {item['error']}"

    def _status_is_right(self, job):
        status, error = job.item["status"], job.item.get("error")
        if status in ENDED and (status == "succeeded") != job.should_succeed:
            yield f"{job} should not have {status}: {error}"
        elif status == "failed" and not (error and error["message"]):
            yield f"{job} failed with no cause"
        if (job.id in self._stack.bus.announced) != (status == "succeeded"):
            yield f"{job} is {status}, with {len(self._stack.bus.announced[job.id])} announcements"

    def _result_is_right(self, job):
        versions = self._stack.s3.versions(RESULTS, job.item["resultKey"])
        if len({each.body for each in versions}) != 1:
            yield f"{job} has {len(versions)} results"
            return
        for part, mark in MARKS.items():
            found = set(re.findall(mark, versions[0].body.decode()))
            if found != {str(_number(getattr(job, part)))} - {"0"}:
                yield f"{job} has a result for {part} {sorted(found)}"

    def _history_is_right(self, library, jobs):
        items = self._stack.table.items
        entries = [states[-1] for (pk, _), states in items.items() if pk == f"LIBRARY#{library}"]
        listed = Counter(entry["jobId"] for entry in entries if entry and "resultKey" in entry)
        for job in jobs:
            if listed[job.id] != (job.item["status"] == "succeeded"):
                yield f"{job} is {job.item['status']}, with {listed[job.id]} history entries"

    def _newest_inputs_are_scored(self, library, jobs):
        requests = {each.snippets: each for each in self._users.requests.values()}
        snippets = _newest(self._users.snippets.values(), library)
        sent = requests.get(snippets)
        if not (snippets and snippets.good) or (sent and sent.overridden):
            return
        uploaded = (each for each in self._users.questions.values() if each.uploaded)
        questions = _newest([*uploaded, sent and sent.questions], library)
        if not any((job.snippets, job.questions) == (snippets, questions) for job in jobs):
            wanted = f"snippets {snippets.number} with questions {_number(questions)}"
            yield f"no job of {library} scored its newest inputs, {wanted}"

    def _newest_attachments_lead(self, library, jobs):
        leader = max((job for job in jobs if job.competes), key=lambda job: job.rank, default=None)
        for part, editions in (("package", self._users.packages), ("answers", self._users.answers)):
            newest = _newest(editions.values(), library)
            if leader and getattr(leader, part) != newest:
                yield f"{leader} is ahead of every job with the newest {part}, {_number(newest)}"

    def _latest_is_right(self, library, jobs):
        rivals = {job.id: job for job in jobs if job.competes and job.item["status"] == "succeeded"}
        results = {key: self._read(job.item["resultKey"]) for key, job in rivals.items()}
        winner = max(rivals.values(), key=lambda job: job.rank, default=None)
        items = self._stack.table.items.get(("LATEST", library), [])
        files = self._stack.s3.versions(RESULTS, f"results{library}/latest.json")
        # The jobs that each write stands for. Two jobs can have the very same result.
        writes = {
            "DynamoDB": [{item["jobId"]} for item in items],
            "S3": [{key for key in rivals if results[key] == file.body} for file in files],
        }
        for store, holders in writes.items():
            if winner and not (holders and winner.id in holders[-1]):
                yield f"{store} has {holders[-1:]} as latest, and not {winner}"
            ranks = [[rivals[key].rank for key in each if key in rivals] for each in holders]
            if not all(ranks):
                yield f"{store} had a latest of {library} that could never be one: {holders}"
            elif any(max(after) < min(before) for before, after in pairwise(ranks)):
                yield f"{store}'s latest of {library} went back to an older job: {holders}"

    def _job(self, job_id):
        item = self._items[job_id]
        event = json.loads(self._read(f"events/{job_id}/request.json"))
        lineage = [job_id]
        while earlier := self._items[lineage[-1]].get("replayOf"):
            lineage.append(earlier)
        sent = self._users.requests.get(lineage[-1])
        snippets = self._edition(self._users.snippets, event["snippets"])
        questions = self._edition(self._users.questions, event["questions"])
        file = event.get("attachments", {}).get("packages")
        package = file and self._users.packages[self._uploaded(file)]
        answers = self._edition(self._users.answers, event.get("attachments", {}).get("answers"))
        readable = [
            answers is None or answers.good,
            package is None or package.good,
            snippets.good if snippets else item["library"] in CONTEXT7_IDS,
            questions is None or questions.good,
        ]
        overridden = (sent and sent.overridden) or any(map(self._replays.get, lineage))
        age = _number(snippets or sent), _number(questions), _number(package), _number(answers)
        return Job(
            job_id,
            item,
            snippets,
            questions,
            package,
            answers,
            should_succeed=all(readable) and job_id not in self._stack.stopped,
            competes=not overridden,
            rank=(*age, lineage[-1], item["requestedAt"], job_id),
        )

    def _edition(self, editions, pinned):
        if pinned is None:
            return None
        if isinstance(pinned, list):
            return editions["\n".join(pinned)]
        if "storedAt" in pinned:
            return editions[self._read(pinned["storedAt"]).decode()]
        return editions[self._uploaded(pinned).decode()]

    def _uploaded(self, pinned):
        return self._stack.s3.find(UPLOADS, pinned["key"], pinned["versionId"]).body

    def _read(self, key):
        found = self._stack.s3.find(RESULTS, key)
        return found and found.body


def _number(numbered):
    return numbered.number if numbered else 0


def _newest(editions, library):
    return max(
        (each for each in editions if each and each.library == library), key=_number, default=None
    )
