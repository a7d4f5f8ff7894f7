"""Show the help."""

from tests.benchmarks.timing import Figure, run_command, typical


def measure(folder):
    yield Figure("c7score --help", typical(lambda: run_command(folder, "--help")[0]), "s", 0.3)
