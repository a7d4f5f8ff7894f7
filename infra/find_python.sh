#!/bin/sh
# Prints the path of a Python 3.13, which the layers' .pyc files must be compiled by.
# A pyenv shim is on the PATH even when its version is not active, so each candidate is tried.

for candidate in "${PYTHON313:-}" python3.13 \
    "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.13*/bin/python3.13 \
    "${XDG_DATA_HOME:-$HOME/.local/share}"/uv/python/cpython-3.13*/bin/python3.13; do
    "$candidate" -c 'import sys; assert sys.version_info[:2] == (3, 13); print(sys.executable)' \
        2>/dev/null && exit
done
echo "error: the build needs Python 3.13. Install it, or set PYTHON313 to its path." >&2
exit 1
