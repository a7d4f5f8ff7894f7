"""Turn the SDK's messages into a record, and decide whether the run was a fair one."""

from typing import Any

import claude_agent_sdk as sdk

from c7score.benchmark.arms import SERVER, TOOLS
from c7score.benchmark.records import Arm, Record
from c7score.text.decoding import replace_surrogates

_TOKENS = ("inputTokens", "outputTokens", "cacheCreationInputTokens", "cacheReadInputTokens")


class Tally:
    def __init__(self, arm: Arm) -> None:
        self.unfair: str | None = None
        self._arm = arm
        self._started = False
        # By block id: one call can appear in several messages.
        self._calls: dict[str, str] = {}
        self._failed_calls: set[str] = set()
        self._result: sdk.ResultMessage | None = None

    def add(self, message: sdk.Message) -> None:
        if isinstance(message, sdk.SystemMessage) and message.subtype == "init":
            self._started = True
            self.unfair = self.unfair or _check_tools(self._arm, message.data)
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
        error = self.unfair or self._reported_error() or crash or self._silent_failure()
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
