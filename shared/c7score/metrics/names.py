"""Find a library's name in its snippets.

Its name is in most of its snippets and in many questions, and to an embedding model a rare name
outweighs the rest of a sentence. Left in, it makes any snippet seem to answer any question.
"""

import re
from collections import Counter
from collections.abc import Sequence

from c7score.snippets.model import Snippet

_SAMPLE = 500
_PROSE_LENGTH = 1000
_MIN_MENTIONS = 4
_MIN_SHARE = 0.2
_WORD = re.compile(r"[A-Za-z]\w{2,}+")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]\w{2,}+")
_PROJECT = re.compile(r"https?://[^/]++(?:(?<=github\.com)/[^/]++/[^/]++)?")
_IMPORTED = re.compile(r"""(?:^import |^from |^use | from (?=["'])|require\()["'@]*+(\w++)""", re.M)


def find_names(entries: Sequence[Snippet]) -> tuple[str, ...]:
    """Words that are frequent in the prose, and also in imports or source URLs.

    `entries` are distinct and ordered by content hash, so the first ones are an unbiased sample.
    """
    sample = entries[:_SAMPLE]
    mentions: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for entry in sample:
        description = entry.description[:_PROSE_LENGTH]
        mentions.update(set(_WORD.findall(f"{entry.title} {description}".lower())))
        for word in _MID_SENTENCE.findall(description):
            capitals[word.lower()] += 1 if word[0].isupper() else -1
        project = _PROJECT.match(entry.source)
        own = _WORD.findall(project[0]) if project else []
        named.update({word.lower() for word in own + _IMPORTED.findall(entry.code[:_PROSE_LENGTH])})
    common = max(_MIN_MENTIONS, _MIN_SHARE * len(sample))
    frequent = sorted(word for word, count in mentions.items() if count >= common)
    names = [word for word in frequent if named[word] >= common]
    # Capitals alone are weak evidence: "POST" and "Router" have them too.
    proper = [word for word in frequent if capitals[word] >= 2 * _MIN_MENTIONS]
    return tuple(names or sorted(proper, key=mentions.__getitem__)[-1:])
