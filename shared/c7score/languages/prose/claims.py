"""What passes between reading prose and a language's checker of it."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from c7score.languages.check_cache import Memory
from c7score.languages.model import Package

UNKNOWN_REFERENCE = "unknown-reference"
WRONG_SIGNATURE = "wrong-signature"


class Form(Enum):
    """How the docs name the thing."""

    CODE = auto()
    """In backticks, where it may as well be a file, a setting or another library's name."""
    LINK = auto()
    """In a role or a link, which takes only the name of an object."""
    TARGET = auto()
    """In a directive that asks for its docstring."""
    DEFINITION = auto()
    """In a directive that describes it."""
    LIST = auto()
    """By the directive or the docstring in which its parameters are listed."""
    SKETCH = auto()
    """In a heading or a block that is only a signature, which may be of the reader's function."""
    NEARBY = auto()
    """Not at all. The parameters may be those of something that the section calls."""


class Parameter(NamedTuple):
    name: str
    line: int
    text: str
    """As it is written."""
    default: str = ""
    is_positional: bool = False
    """It cannot be given by name, or its name is only a label."""


class Claim(NamedTuple):
    """That a name exists and, if it has parameters here, takes them."""

    form: Form
    name: str
    line: int
    text: str
    """As it is written."""
    scopes: tuple[str, ...] = ()
    """The modules and classes that the name may be in. For `NEARBY`, the names that are called."""
    parameters: tuple[Parameter, ...] = ()
    is_call: bool = False
    directive: str = ""
    """The one that describes it, such as `function`."""


class Fault(NamedTuple):
    rule: str
    message: str
    suggestion: str = ""
    is_certain: bool = True
    parameter: int | None = None
    """Its index among the claim's."""


ProseChecker = Callable[[Sequence[Claim], Sequence[Package], Memory], list[list[Fault]]]
"""It gives the faults of each claim."""
