"""Fit the embedded judge's scale: the chance that a match is an answer, from its similarity.

It is the mean of two fits, each balanced between answers and non-answers. One is the tuning part of
CoNaLa, graded by people. That is not documentation, so the other is: model-written questions, with
and without the corpus snippets that a model-written pattern marks as answers. CoSQA's fit is shown
but not used: even its non-answers are close matches, so it says little of the scale's lower half.
"""

import hashlib
import json
import re

import numpy as np

from c7score.judges.embedded.encoder import open_encoder
from c7score.judges.embedded.matching import match
from c7score.pipeline.retrieval import search_library
from c7score.readers.context import read_context
from c7score.runtime.progress import silent
from c7score.snippets.model import Library
from c7score.sources.files import read_file
from tests.conftest import ROOT

SHARED = ROOT.parent / "shared"
encode = open_encoder(None, silent)


def similarity(question, snippets, names=()):
    return max((match(encode, question, each, names).similarity for each in snippets), default=0)


def labelled(name, useful_from):
    for line in (SHARED / "labels" / name).read_text().splitlines():
        pair = json.loads(line)
        if hashlib.sha256(pair["question"].encode()).digest()[0] % 2 == 0:
            found = similarity(pair["question"], read_context(pair["code"]))
            yield found, pair["label"] >= useful_from


def documentation():
    asked = json.loads((ROOT / "tests/data/questions.json").read_text())
    del asked["note"]
    for name, questions in asked.items():
        entries = read_file(SHARED / "corpus" / name).entries
        for question, answers in questions.items():
            rest = tuple(each for each in entries if not re.search(answers, each.text, re.I))
            if answers and len(rest) < len(entries):
                for kept in (entries, rest):
                    (case,) = search_library(Library(name, kept), [question], [[question]])
                    yield similarity(question, case.snippets, case.names), kept is entries


def fit(pairs):
    """Newton's method for a weighted logistic regression. Returns the midpoint and the slope."""
    weights = np.where(pairs[:, 1], 1 / pairs[:, 1].sum(), 1 / (1 - pairs[:, 1]).sum())
    design = np.column_stack([np.ones(len(pairs)), pairs[:, 0]])
    terms = np.zeros(2)
    for _ in range(25):
        chance = 1 / (1 + np.exp(-design @ terms))
        curvature = design.T * (weights * chance * (1 - chance)) @ design
        terms += np.linalg.solve(curvature, design.T @ (weights * (pairs[:, 1] - chance)))
    return -terms[0] / terms[1], terms[1]


if __name__ == "__main__":
    found = {
        "CoSQA": labelled("cosqa.jsonl", 1),
        "CoNaLa": labelled("conala.jsonl", 2),
        "documentation": documentation(),
    }
    fits = {name: fit(np.array(list(pairs), dtype=float)) for name, pairs in found.items()}
    fits["the scale"] = np.mean([fits["CoNaLa"], fits["documentation"]], axis=0)
    for name, (midpoint, steepness) in fits.items():
        print(f"{name:<14} midpoint {midpoint:.3f}, steepness {steepness:.0f}")
