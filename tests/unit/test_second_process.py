"""A large library is searched for copies on a second core, with the same result."""

import os
import subprocess
import sys
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from c7score.rules import copies
from c7score.runtime.processes import in_second_process
from c7score.snippets.model import Library
from tests.formats import snippet
from tests.unit.test_pipeline import score


@pytest.fixture
def started(monkeypatch):
    """The processes that were started, on a machine of two cores."""
    processes, popen = [], subprocess.Popen

    def start(*arguments, **options):
        processes.append(popen(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", start)
    return processes


def test_the_call_is_made_in_the_second_process(started):
    with in_second_process(eval, "__import__('os').getpid()") as result:
        assert result() != os.getpid()


def test_a_call_that_fails_there_is_made_here(started):
    here = f"1 / (__import__('os').getpid() == {os.getpid()})"
    with in_second_process(eval, here) as result:
        assert result() == 1
    assert len(started) == 1


@pytest.mark.parametrize("program", ["/missing/python3", "/usr/bin/true", "", None])
def test_without_a_python_to_start_the_call_is_made_here(started, monkeypatch, program):
    monkeypatch.setattr(sys, "executable", program)
    with in_second_process(len, "four") as result:
        assert result() == 4
    assert not started


def test_leaving_the_block_ends_the_process_and_the_wait(started):
    with ThreadPoolExecutor() as pool, in_second_process(time.sleep, 600) as result:
        waiting = pool.submit(result)
    assert started[0].returncode is not None
    assert isinstance(waiting.exception(), CancelledError)


def test_what_else_the_second_process_prints_is_passed_over(started):
    noisy = "print('coverage is on', flush=True) or __import__('os').getpid()"
    with in_second_process(eval, noisy) as result:
        assert result() != os.getpid()


def test_a_module_in_the_working_folder_is_not_run(started, tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("open('ran', 'w')")
    monkeypatch.chdir(tmp_path)
    with in_second_process(len, "four") as result:
        assert result() == 4
    assert not (tmp_path / "ran").exists()


def test_a_large_library_gets_the_result_that_one_process_gives(started, monkeypatch):
    codes = [f"crate = pack(widgets, size={n % 3}, sealed=True)\nship(crate)" for n in range(9)]
    library = Library("x", tuple(snippet(f"Pack {n}", code) for n, code in enumerate(codes)))
    alone = score(library=library)
    assert not started
    assert any(each.rule == "duplicate" for each in alone.findings)
    monkeypatch.setattr(copies, "LARGE_LIBRARY", 100)
    assert score(library=library) == alone
    assert len(started) == 1


def test_no_process_is_started_if_nothing_asks_for_copies(started, monkeypatch):
    monkeypatch.setattr(copies, "LARGE_LIBRARY", 1)
    weights = {"question": 1, "llm": 0, "formatting": 0, "metadata": 0, "initialization": 0}
    score(weights=weights, disabled_rules=["duplicate"])
    assert not started
