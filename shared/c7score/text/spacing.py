"""Compare a quote with the docs, whatever the white space in either."""


def squeezed(text: str) -> str:
    return "".join(text.split())
