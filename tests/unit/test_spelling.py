"""A suggested name must be another way to write the wrong one."""

import pytest

from c7score.rules import RULES
from c7score.snippets.model import Snippet
from c7score.snippets.violations import Violation


def suggested(wrong, near):
    violation = Violation(f"`Kiln` has no attribute `{wrong}`", suggestion=near)
    return RULES["unknown-attribute"].finding(Snippet("Firing"), violation).suggestion


@pytest.mark.parametrize(
    "pair",
    [
        "setSpecificMessage getSpecificMessage",
        "max_connections min_connections",
        "maxconnections minconnections",
        "encode_body decode_body",
        "lock unlock",
        "run_sync run_async",
        "enable_cache disable_cache",
        "read_timeout write_timeout",
        "utf8 utf16",
        "sha1 sha2",
        "--input-file --output-file",
        "kiln.get_cone kiln.set_cone",
    ],
)
def test_a_name_of_another_meaning_is_not_offered(pair):
    assert (suggested(*pair.split()), suggested(*reversed(pair.split()))) == ("", "")


@pytest.mark.parametrize(
    "pair",
    [
        "max_age_days max_days",
        "next_tide find_next_tide",
        "timout timeout",
        "recieve receive",
        "initialise initialize",
        "getheader get_header",
        "baseURL baseUrl",
        "load_cfg load_config",
        "max_entry max_entries",
        "validate validation",
        "--dry-rnu --dry-run",
        "tides sea",
    ],
)
def test_a_respelling_or_a_known_successor_is_offered(pair):
    wrong, near = pair.split()
    assert suggested(wrong, near) == near
