import c7score

MODULE = '''
from typing import overload

class Gauge:
    def __init__(self):
        @overload
        def level(at: int): ...
        def level(at): ...

def fetch(station):
    """Fetch the readings.

    ```python
    import tide
    tide.fetch("NEWLYN", retries=3)
    ```
    """
'''


def test_a_module_with_an_overload_inside_init_is_read_and_checked(tmp_path):
    (tmp_path / "tide").mkdir()
    (tmp_path / "docs").mkdir()
    (tmp_path / "tide" / "__init__.py").write_text(MODULE)
    (tmp_path / "docs" / "api.md").write_text("# API\n\n::: tide\n")
    (tmp_path / "pyproject.toml").write_text('[project]\nname = "tide"\nversion = "1"\n')
    findings = c7score.check_examples(tmp_path / "docs").findings
    assert [each.rule for each in findings] == ["unknown-argument"]
