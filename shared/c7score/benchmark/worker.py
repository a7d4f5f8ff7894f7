"""The process that answers one question. `isolation` starts it in a clean environment.

It reads a job from standard input, and prints the record so far after every message, so that a run
that is cut short keeps what is known.
"""

import asyncio
import logging
import os
import signal
import sys
from pathlib import Path
from threading import Thread

from claude_agent_sdk import ClaudeAgentOptions, query

from c7score.benchmark.arms import TOOLS, Job
from c7score.benchmark.records import Arm
from c7score.benchmark.tally import Tally

# The same words for both arms. An answer from memory would measure neither.
_INSTRUCTION = (
    "Before you answer, look up the current documentation with the tools that you have. "
    "Answer in one reply, and ask nothing back."
)
# The SDK's own limit is 1 MiB, which one fetched page can pass.
_LONGEST_MESSAGE = 256 * 2**20


def _options(job: Job, servers: Path) -> ClaudeAgentOptions:
    return ClaudeAgentOptions(
        cli_path=job.cli_path,
        model=job.model,
        max_turns=job.max_turns,
        max_budget_usd=job.budget,
        # `tools` hides the built-in tools that it does not list; `allowed_tools` only approves.
        tools=list(TOOLS[job.arm]) if job.arm is Arm.SEARCH else [],
        allowed_tools=list(TOOLS[job.arm]),
        permission_mode="dontAsk",
        # As a file: a dictionary would put the Context7 key on the command line.
        mcp_servers=servers,
        strict_mcp_config=True,
        setting_sources=[],
        skills=[],
        verbatim_prompts=True,
        system_prompt={"type": "preset", "preset": "claude_code", "append": _INSTRUCTION},
        max_buffer_size=_LONGEST_MESSAGE,
    )


async def _answer(job: Job, servers: Path) -> None:
    tally = Tally(job.arm)
    try:
        async for message in query(prompt=job.question, options=_options(job, servers)):
            tally.add(message)
            print(tally.record().model_dump_json(), flush=True)
            if tally.unfair:
                # The SDK would let the program go on spending for some seconds.
                _end_group()
    except Exception as error:  # noqa: BLE001 - the SDK raises plain Exception too
        crash = str(error).partition("\n")[0] or type(error).__name__
        print(tally.record(crash).model_dump_json(), flush=True)
        sys.exit(1)


def _end_with_parent(servers: Path) -> None:
    """Input closes when the parent dies. Nothing may go on spending, or leave a key behind."""
    try:
        os.read(0, 1)
        servers.unlink(missing_ok=True)
    finally:
        _end_group()


def _end_group() -> None:
    os.killpg(os.getpid(), signal.SIGKILL)


def _main() -> None:
    os.environ.pop("PYTHONPATH", None)
    # The last line on standard error explains a crash, and the SDK's log would bury it.
    logging.disable()
    servers = Path(sys.argv[1])
    line = sys.stdin.readline()
    Thread(target=_end_with_parent, args=[servers], daemon=True).start()
    asyncio.run(_answer(Job.model_validate_json(line), servers))


if __name__ == "__main__":
    _main()
