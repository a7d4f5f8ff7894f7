"""What the users send, and their own record of it, from which the right outcome follows."""

import itertools
from collections import defaultdict
from dataclasses import dataclass

from tests.gateway import wheel
from tests.soak.clock import Lock

CONTEXT7_IDS = ["/listed/tidewatch", "/websites/tidewatch_docs"]
UNKNOWN_ID = "/listed/nowhere"
NAMES = ["lib{}", "lib{}.js", "my lib+{}", "bibliothèque{}"]
JOBS_PER_LIBRARY = 12
BAD_FILES, OVERRIDDEN = 0.04, 0.1
WEIGHTS = {"question": 0.5, "llm": 0.5, "formatting": 0, "metadata": 0, "initialization": 0}
# The second snippet breaks a rule, so its title, and with it the edition, shows in the result.
SNIPPETS = """### Open a gauge

Source: https://example.org/gauges.md

Opens a gauge and reads its level.

```python
gauge = tidewatch.open("dover")
print(gauge.level(unit="m"), gauge.name, {0})
```

--------------------------------

### snippets-edition-{0}

Source: https://example.org/gauges.md

Closes a gauge.

```python
close()
```
"""
QUESTIONS = "How do I open a gauge?\nHow do I read a level, in questions-edition-{}?"
ANSWERS = """[[answers]]
question = "How do I pick a gauge, in answers-edition-{}?"
quote = 'tidewatch.open("dover")'
"""
NOT_TEXT = "<!DOCTYPE html><html><title>Not Found {}</title></html>"


@dataclass(frozen=True)
class Edition:
    """Snippets, questions, a package or an answer key. A higher number was sent later."""

    number: int
    library: str
    good: bool = True
    uploaded: bool = False


@dataclass(frozen=True)
class Sent:
    """An accepted request for a score or a comparison."""

    number: int
    library: str
    snippets: Edition | None
    questions: Edition | None
    overridden: bool


class Users:
    def __init__(self, clock, random, stack, size):
        self._clock, self._random, self._stack = clock, random, stack
        count = max(2, size // JOBS_PER_LIBRARY)
        self._libraries = [f"/soak/{NAMES[n % len(NAMES)].format(n // 2)}" for n in range(count)]
        self._numbers = itertools.count(1)
        # One user at a time for a library, so that there is no doubt about what came last.
        self._turns = defaultdict(lambda: Lock(clock))
        self.busy = 0
        self.snippets, self.questions, self.packages, self.answers = {}, {}, {}, {}
        """Editions, by their content."""
        self.requests = {}
        self.replays = {}
        """Whether each replay overrode the options, by job id."""
        self.dead_letter_replays = []
        self.problems = []

    def visit(self):
        """Do a few things to one library in quick succession, so that their jobs race."""
        actions = {
            self._upload_snippets: 25,
            self._upload_questions: 15,
            self._upload_package: 10,
            self._upload_answers: 10,
            self._upload_both: 8,
            self._score_inline: 20,
            self._score_again: 5,
            self._score_from_context7: 8,
            self._compare: 4,
            self._replay_one: 7,
            self._send_nonsense: 5,
        }
        library = self._random.choice(self._libraries)
        chosen = self._random.choices(list(actions), actions.values(), k=self._random.randint(1, 5))
        self.busy += 1
        with self._turns[library]:
            for action in chosen:
                action(library)
                self._clock.sleep(self._random.choice([0, 0.1, 1, 3]))
        self.busy -= 1

    def replay(self, **body):
        if reply := self._post("/replays", body):
            self.replays |= dict.fromkeys(reply["jobIds"], "options" in body)
            if "deadLetters" in body:
                self.dead_letter_replays += reply["jobIds"]

    def _upload_snippets(self, library):
        text = self._write(self.snippets, SNIPPETS, library, uploaded=True)
        self._stack.upload(f"uploads{library}.txt", text)

    def _upload_questions(self, library):
        text = self._write(self.questions, QUESTIONS, library, uploaded=True)
        self._stack.upload(f"questions{library}.txt", text)

    def _upload_package(self, library):
        number, good = next(self._numbers), self._random.random() > BAD_FILES
        data = wheel(f"{number}.0") if good else NOT_TEXT.format(number).encode()
        self.packages[data] = Edition(number, library, good, uploaded=True)
        self._stack.upload(f"packages{library}.whl", data)

    def _upload_answers(self, library):
        text = self._write(self.answers, ANSWERS, library, uploaded=True)
        self._stack.upload(f"answers{library}.toml", text)

    def _upload_both(self, library):
        for upload in self._random.sample([self._upload_snippets, self._upload_questions], 2):
            upload(library)

    def _score_inline(self, library):
        text = self._write(self.snippets, SNIPPETS, library, uploaded=False)
        self._request("/scores", library, {"library": library, "snippets": text})

    def _score_again(self, library):
        library = self._if_uploaded(library)
        self._request("/scores", library, {"library": library})

    def _score_from_context7(self, _):
        library = self._random.choice([*CONTEXT7_IDS * 4, UNKNOWN_ID])
        with self._turns[library]:
            self._request("/scores", library, {"library": library})

    def _compare(self, library):
        pair = [self._random.choice([self._if_uploaded(library), CONTEXT7_IDS[0]]), CONTEXT7_IDS[1]]
        body = {"libraries": pair, "options": {"allowDifferentProducts": True}}
        self._request("/comparisons", pair[0], body)

    def _replay_one(self, library):
        jobs = [key for key, job in self._stack.table.jobs.items() if job["library"] == library]
        more = {"options": {"weights": WEIGHTS}} if self._random.random() < 0.3 else {}
        if jobs:
            self.replay(jobId=self._random.choice(jobs), **more)

    def _send_nonsense(self, library):
        self._stack.upload(f"uploads{library}/notes/stray.txt", "Not a library's file.")
        bodies = ["{", {"library": "nameless"}, {"library": library, "snippets": " "}]
        self._post("/scores", self._random.choice(bodies), expected=(400, 422))

    def _if_uploaded(self, library):
        uploaded = any(each.uploaded and each.library == library for each in self.snippets.values())
        return library if uploaded else UNKNOWN_ID

    def _write(self, editions, shape, library, *, uploaded):
        number = next(self._numbers)
        good = self._random.random() > BAD_FILES or (shape is QUESTIONS and not uploaded)
        text = (shape if good else NOT_TEXT).format(number)
        editions[text] = Edition(number, library, good, uploaded)
        return text

    def _request(self, path, library, body):
        questions = None
        # Generated questions are fifteen calls to Context7, which would take most of the run.
        if self._random.random() < (0.9 if library in CONTEXT7_IDS else 0.5):
            text = self._write(self.questions, QUESTIONS, library, uploaded=False)
            body["questions"], questions = text.split("\n"), self.questions[text]
        overridden = "options" not in body and self._random.random() < OVERRIDDEN
        if overridden:
            body["options"] = {"weights": WEIGHTS}
        snippets = self.snippets.get(body.get("snippets"))
        sent = Sent(next(self._numbers), library, snippets, questions, overridden)
        if reply := self._post(path, body):
            self.requests[reply["jobId"]] = sent
        # S3 rounds its times down, so an upload within this second would count as the older.
        self._clock.sleep(1)

    def _post(self, path, body, expected=(202,)):
        """Send until there is an answer, as a client would, and now and then once more."""
        key = f"request-{next(self._numbers)}"
        answers, wanted = [], 2 if self._random.random() < 0.1 else 1
        for _ in range(50):
            status, reply = self._stack.post(path, body, key)
            if status in (429, 502, 503):
                self._clock.sleep(1)
                continue
            answers.append((status, reply))
            if len(answers) == wanted:
                break
        if not answers or answers[0] != answers[-1] or answers[0][0] not in expected:
            self.problems.append(f"POST {path} {str(body)[:100]} was answered with {answers}")
            return None
        return answers[0][1]
