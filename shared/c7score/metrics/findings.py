"""Keep findings small: a library at the limit can have half a million."""

from c7score.results import Finding

_EVERY_FIELD = set(Finding.model_fields)


def lean(finding: Finding) -> Finding:
    """Pydantic gives each record its own set of field names, which is two thirds of its size.

    A finding is frozen and a rule fills in every field, so one set serves them all.
    """
    object.__setattr__(finding, "__pydantic_fields_set__", _EVERY_FIELD)
    return finding
