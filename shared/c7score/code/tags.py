"""The tags of code blocks that name no language. A language's own tags are in its record."""

PLAIN_TEXT = frozenset({"text", "txt"})
UNHIGHLIGHTED = frozenset({"", "none", "plain", "plaintext", "default", "fallback", "nohighlight"})
NO_LANGUAGE = PLAIN_TEXT | UNHIGHLIGHTED
"""Such a block may still hold code."""
NOT_CODE = NO_LANGUAGE | {"output", "log", "tree"}
SHELL = frozenset(
    {"bash", "sh", "shell", "zsh", "fish", "console", "shell-session", "shellsession", "terminal"}
    | {"powershell", "pwsh", "ps1", "ps1con", "cmd", "bat", "batch", "doscon", "sh-session"}
)
TOML = frozenset({"toml"})
MARKDOWN = frozenset({"markdown", "md", "mdx"})
"""Such a block shows markup, so the fences and tags in it are only samples."""
