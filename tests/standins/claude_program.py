"""Stands in for Claude Code on the SDK's line protocol. It opens no connection.

It logs each call beside itself. A question that is a key of FAULTS, or a fault's name below, picks
that fault.
"""

import json
import os
import sys
import time
from itertools import pairwise
from pathlib import Path

HERE = Path(sys.argv[0]).parent
FLAGS = dict(pairwise(sys.argv)) | dict(each.split("=", 1) for each in sys.argv[1:] if "=" in each)
KINDS = ("inputTokens", "outputTokens", "cacheCreationInputTokens", "cacheReadInputTokens")
FAULTS = {
    "api error": {"is_error": True, "result": f"401: bad key {os.environ['ANTHROPIC_API_KEY']}"},
    "many turns": {"is_error": True, "subtype": "error_max_turns", "result": None},
    "no usage": {"modelUsage": None},
    "no words": {"result": ""},
}


def send(**message):
    print(json.dumps(message), flush=True)


def call_tools(tools, question):
    for number, tool in enumerate([*tools, tools[-1]]):
        call = {"type": "tool_use", "id": f"call{number}", "name": tool, "input": {}}
        for _ in range(2):
            reply = {"model": "main", "content": [call], "usage": {"input_tokens": 7777}}
            send(type="assistant", message=reply)
        outcome = {
            "type": "tool_result",
            "tool_use_id": call["id"],
            "content": "x" * (2_000_000 if number == 1 else 10),
            "is_error": question == "broken tools" or number == 0,
        }
        send(type="user", message={"content": [outcome]})


def main():
    opening = json.loads(sys.stdin.readline())
    accepted = {"subtype": "success", "request_id": opening["request_id"], "response": {}}
    send(type="control_response", response=accepted)
    prompt = json.loads(sys.stdin.readline())
    question = prompt["message"]["content"]
    servers = json.loads(Path(FLAGS["--mcp-config"]).read_text())["mcpServers"]
    seen = {
        "question": question,
        "prompt": prompt,
        "initialize": opening["request"],
        "arguments": sys.argv[1:],
        "flags": FLAGS,
        "environment": dict(os.environ),
        "servers": servers,
        "folder": str(Path.cwd()),
        "pid": os.getpid(),
        "time": time.time(),
    }
    with (HERE / "calls").open("a") as log:
        log.write(json.dumps(seen) + "\n")

    tools = FLAGS["--allowedTools"].split(",")
    state = "failed" if question == "no server" else "connected"
    send(
        type="system",
        subtype="init",
        claude_code_version="2.1.358",
        tools={"foreign tool": [*tools, "Bash"], "lost tool": tools[:1]}.get(question, tools),
        mcp_servers=[{"name": name, "status": state} for name in servers],
    )
    call_tools(tools, question)
    if question == "crash":
        sys.exit("out of memory")
    if question == "hang" and not (HERE / "released").exists():
        time.sleep(120)

    usage = {"main": dict(zip(KINDS, (100, 20, 300, 4000), strict=True))}
    if not servers:
        usage["auxiliary"] = dict(zip(KINDS, (5000, 60, 7, 8), strict=True))
    result = {
        "subtype": "success",
        "is_error": False,
        "result": f"An answer to {question}",
        "total_cost_usd": 0.125 if servers else 0.25,
        "usage": {"input_tokens": 100, "output_tokens": 20},
        "modelUsage": usage,
    } | FAULTS.get(question, {})
    send(type="result", duration_ms=1, duration_api_ms=1, num_turns=4, session_id="s", **result)
    sys.exit(int(result["is_error"]))


if __name__ == "__main__":
    main()
