import json
from pathlib import Path

import pytest

from c7score.benchmark.records import MEASURES, read_records
from c7score.errors import InputError


def test_a_figure_too_large_to_sum_is_refused_by_name():
    record = dict.fromkeys(MEASURES, 0) | {"total_cost": 1e308}
    Path("set.json").write_text(json.dumps({"Why?": record}))
    with pytest.raises(InputError, match=r"set\.json: bad record for 'Why\?': total_cost"):
        read_records(Path("set.json"))
