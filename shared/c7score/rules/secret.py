"""The advisory rule against live-looking keys."""

from collections.abc import Iterator

from c7score.rules.places import Hit, locate
from c7score.rules.registry import Violation, advisory
from c7score.snippets.model import Snippet
from c7score.text.credentials import find_credentials


@advisory("secret", when="it holds a key, token or password that looks live", dangerous=True)
def secret(snippet: Snippet) -> list[Violation]:
    """A key in published documentation is public, and assistants copy it into other people's
    code. Reports mask it, with this rule on or off. Placeholders such as `YOUR_API_KEY` pass.

    Revoke the key if it was ever real. Show a placeholder, or read it from the environment.
    """
    return locate(snippet, _secrets)


def _secrets(text: str) -> Iterator[Hit]:
    return (
        (key.start, f"this looks like {key.kind}") for key in find_credentials(text) if key.whole
    )
