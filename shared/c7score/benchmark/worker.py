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
from typing import Any

import claude_agent_sdk as sdk

from c7score.benchmark.arms import SERVER, TOOLS, Job
from c7score.benchmark.records import Arm, Record
from c7score.text.decoding import replace_surrogates

# The same words for both arms. An answer from memory would measure neither.
_INSTRUCTION = (
    "Before you answer, look up the current documentation with the tools that you have. "
    "Answer in one reply, and ask nothing back."
)
# The SDK's own limit is 1 MiB, which one fetched page can pass.
_LONGEST_MESSAGE = 256 * 2**20
_TOKENS = ("inputTokens", "outputTokens", "cacheCreationInputTokens", "cacheReadInputTokens")


class Recorder:
    """Turns the SDK's messages into a record, and checks that the arm had the right tools."""

    def __init__(self, arm: Arm) -> None:
        self.tool_error: str | None = None
        self._arm = arm
        self._started = False
        # By block id: one call can appear in several messages.
        self._calls: dict[str, str] = {}
        self._failed_calls: set[str] = set()
        self._result: sdk.ResultMessage | None = None

    def add(self, message: sdk.Message) -> None:
        if isinstance(message, sdk.SystemMessage) and message.subtype == "init":
            self._started = True
            self.tool_error = self.tool_error or _check_tools(self._arm, message.data)
        elif isinstance(message, sdk.ResultMessage):
            self._result = message
        elif isinstance(message, sdk.AssistantMessage | sdk.UserMessage):
            for block in message.content:
                if isinstance(block, sdk.ToolUseBlock):
                    self._calls[block.id] = block.name
                elif isinstance(block, sdk.ToolResultBlock) and block.is_error:
                    self._failed_calls.add(block.tool_use_id)

    def record(self, crash: str | None = None) -> Record:
        result = self._result
        # `result.usage` leaves out the auxiliary model that reads pages for web search.
        usage: dict[str, Any] = (result and result.model_usage) or {}
        tokens = {kind: sum(each.get(kind) or 0 for each in usage.values()) for kind in _TOKENS}
        cost = result.total_cost_usd if result else None
        error = self.tool_error or self._reported_error() or crash or self._silent_failure()
        return Record.model_validate(
            {
                "generatedResponse": replace_surrogates((result and result.result) or ""),
                "totalCost": cost or 0,
                **tokens,
                "totalTokens": sum(tokens.values()),
                "toolCallCount": len(self._calls),
                "toolNames": list(self._calls.values()),
                "failed": error is not None,
                "error": error and replace_surrogates(error),
                "modelsUsed": sorted(usage),
            }
            | ({"costUnknown": True} if cost is None else {})
        )

    def _reported_error(self) -> str | None:
        result = self._result
        # A failure of the API arrives with the subtype "success".
        if result is None or (result.subtype == "success" and not result.is_error):
            return None
        if result.subtype == "error_max_turns":
            return "it used all its turns. Raise --max-turns."
        if result.subtype == "error_max_budget_usd":
            return "it reached the spending limit. Raise --max-spend."
        return "; ".join(result.errors or []) or result.result or "Claude Code reported an error."

    def _silent_failure(self) -> str | None:
        """Failures that would otherwise count as a cheap answer."""
        result = self._result
        if result is None:
            return "Claude Code stopped without a result."
        if not self._started:
            return "Claude Code did not say which tools it offered."
        if not result.model_usage or result.total_cost_usd is None:
            return "Claude Code did not report the tokens and cost of each model."
        if not (result.result or "").strip():
            return "the answer was empty."
        if self._calls and self._failed_calls.issuperset(self._calls):
            return "every tool call failed. Check the keys and their quotas."
        return None


def _check_tools(arm: Arm, init: dict[str, Any]) -> str | None:
    if arm is Arm.CONTEXT7:
        states = {each.get("name"): each.get("status") for each in init.get("mcp_servers") or []}
        if (state := states.get(SERVER, "absent")) != "connected":
            return f"Context7's MCP server was not connected ({state}). Check CONTEXT7_API_KEY."
    offered, expected = set(init.get("tools") or []), set(TOOLS[arm])
    if extra := offered - expected:
        return f"it was offered tools outside its arm: {', '.join(sorted(extra))}."
    if missing := expected - offered:
        return f"it was not offered {', '.join(sorted(missing))}."
    return None


def _options(job: Job, servers: Path) -> sdk.ClaudeAgentOptions:
    return sdk.ClaudeAgentOptions(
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
    recorder = Recorder(job.arm)
    try:
        async for message in sdk.query(prompt=job.question, options=_options(job, servers)):
            recorder.add(message)
            print(recorder.record().model_dump_json(), flush=True)
            if recorder.tool_error:
                # The SDK would let the program go on spending for some seconds.
                _end_group()
    except Exception as error:  # noqa: BLE001 - the SDK raises plain Exception too
        crash = str(error).partition("\n")[0] or type(error).__name__
        print(recorder.record(crash).model_dump_json(), flush=True)
        sys.exit(1)


def _end_with_parent(servers: Path) -> None:
    """Standard input closes when the parent dies. Then delete the key's file, and stop spending."""
    try:
        os.read(0, 1)
        servers.unlink(missing_ok=True)
    finally:
        _end_group()


def _end_group() -> None:
    os.killpg(os.getpid(), signal.SIGKILL)


def _main() -> None:
    os.environ.pop("PYTHONPATH", None)
    # A crash is explained by the last line on standard error, so the SDK must not log there.
    logging.disable()
    servers = Path(sys.argv[1])
    line = sys.stdin.readline()
    Thread(target=_end_with_parent, args=[servers], daemon=True).start()
    asyncio.run(_answer(Job.model_validate_json(line), servers))


if __name__ == "__main__":
    _main()
