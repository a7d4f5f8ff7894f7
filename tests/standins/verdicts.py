"""What the model stand-ins say: a reply in any of our schemas, worked out from the prompt.

A context scores by the share of the question's words that it holds. From 50 it is answered, and
the line with most of them in the best snippet is quoted. A question is its own query. A snippet is
unclear if it has no title or says UNCLEAR, and has bad syntax if it says SYNTAX ERROR.
"""

import json
import re
from collections import defaultdict

from c7score.judges.hosted.citations import MIN_QUOTE_LENGTH
from c7score.text.terms import terms
from tests.standins.server import DROP, Reply, StandIn

TASKS = [
    "install", "configure", "start", "test", "deploy", "upgrade", "log from", "extend", "secure",
    "monitor", "recover from a crash of", "time out", "run two copies of", "work offline with",
    "send very large input to",
]  # fmt: skip


class ModelStandIn(StandIn):
    """Subclasses give `prompt_of`, `schema_of` and `saying`."""

    DROPPED = DROP
    HTML = Reply("<html><body>Sign in to the network</body></html>", 200)

    @property
    def calls(self):
        """The requests that went to the model."""
        return [request for request in self.requests if request.path != "/token"]

    @property
    def prompts(self):
        return [self.prompt_of(request) for request in self.calls]

    @classmethod
    def text_for(cls, request):
        return write(cls.prompt_of(request), cls.schema_of(request))

    @classmethod
    def not_json(cls, request):
        return cls.saying("I would give these a solid 85.")

    @classmethod
    def too_few(cls, request):
        return cls.edited(request, lambda verdicts: verdicts[:-1])

    @classmethod
    def out_of_range(cls, request):
        return cls.edited(request, lambda verdicts: [dict.fromkeys(verdicts[0], 140) | {
            key: value for key, value in verdicts[0].items() if isinstance(value, str)
        }, *verdicts[1:]])  # fmt: skip

    @classmethod
    def edited(cls, request, edit):
        verdicts = json.loads(cls.text_for(request))["verdicts"]
        return cls.saying(json.dumps({"verdicts": edit(verdicts)}))


def write(prompt, schema):
    if schema is None:
        return "\n".join(_questions(prompt))
    if "common" in schema["properties"]:
        notes = _inside("notes", prompt)
        questions = notes.splitlines() if notes else _questions(prompt)
        return json.dumps({"common": questions[:10], "edgeCases": questions[10:]})
    items = defaultdict(str)
    for number, text in re.findall(r'<c7-item number="(\d+)">(.*?)</c7-item>', prompt, re.DOTALL):
        items[int(number)] += text
    fields = schema["properties"]["verdicts"]["items"]["properties"]
    numbers = range(1, _exactly('in "verdicts"', prompt) + 1)
    topics = _exactly("search topics", prompt)
    verdicts = [_verdict(items.get(n, prompt), fields, topics) for n in numbers]
    return json.dumps({"verdicts": verdicts})


def _exactly(what, prompt):
    """Counts come from the prompt, since a schema may have no sizes."""
    return int([0, *re.findall(rf"exactly (\d+) {what}", prompt)][-1])


def _verdict(item, fields, topics):
    question = _inside("question", item)
    if "topics" in fields:
        return {"topics": [f"{question} ({n + 1})" for n in range(topics)]}
    if "queries" in fields:
        return {"queries": [question]}
    if "quote" in fields:
        return _citation(question, item)
    if "first" in fields:
        return {side: _rating(question, _inside(side, item)) for side in fields}
    if "clear" in fields:
        clear, valid = _is_clear(item), "SYNTAX ERROR" not in item
        reason = "" if clear and valid else "The stand-in found a fault."
        return {"reason": reason, "clear": clear, "validSyntax": valid}
    return _rating(question, item)


def _citation(question, item):
    rating = _rating(question, re.sub(r"(?m)^Page: .*\n", "", item))
    verdict = {"reason": rating["explanation"], "page": "", "score": rating["score"]}
    asked, snippets = set(terms(question)), list(_all_inside("snippet", item))
    shared = [len(asked & set(terms(snippet))) for snippet in snippets]
    lines = [
        (shared[number - 1], -number, _quotable(line, asked), line)
        for number, snippet in enumerate(snippets, 1)
        for line in snippet.split("\n")
        if line.strip() and not line.startswith(("Page: ", "Title: ", "```", "[cut for length]"))
    ]
    if rating["score"] < 50 or not lines:
        return verdict | {"status": "missing", "snippet": 1, "quote": ""}
    _, number, _, quote = max(lines)
    return verdict | {"status": "answered", "snippet": -number, "quote": quote.strip()}


def _quotable(line, asked):
    length = len("".join(line.split()))
    return min(length, MIN_QUOTE_LENGTH), len(asked & set(terms(line))), length


def _rating(question, text):
    snippets = _all_inside("snippet", text)
    if question:
        asked = set(terms(question))
        good, total = len(asked & set(terms(" ".join(snippets)))), len(asked)
        explanation = f"The snippets hold {good} of the question's {total} words."
    else:
        good, total = sum(map(_is_clear, set(snippets))), len(snippets)
        explanation = f"{good} of {total} snippets are clear and unique."
    return {"explanation": explanation, "score": round(100 * good / max(total, 1))}


def _is_clear(snippet):
    return "Title: " in snippet and "UNCLEAR" not in snippet


def _questions(prompt):
    name = _inside("product", prompt).partition("\n")[0]
    return [f"How do I {task} {name}?" for task in TASKS]


def _all_inside(tag, text):
    return re.findall(rf"<c7-{tag}(?: [^>]*)?>\n(.*?)\n</c7-{tag}>", text, re.DOTALL)


def _inside(tag, text):
    return next(iter(_all_inside(tag, text)), "")
