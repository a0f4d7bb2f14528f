"""A server as a real process, spoken to in raw JSON-RPC, so that a test can misbehave as a client."""

import asyncio
import itertools
import json
import os
import sys
from pathlib import Path

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


def script(name):
    return str(Path(sys.executable).with_name(name))


class ServerProcess:
    def __init__(self, *command, **environment):
        self.command, self.environment = command, environment
        self._ids, self._waiting = itertools.count(1), {}

    async def __aenter__(self):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        environment = os.environ | self.environment
        self.process = await asyncio.create_subprocess_exec(*self.command, env=environment, limit=2**26, **pipes)
        self._reader = asyncio.create_task(self._read())
        self._log = asyncio.create_task(self.process.stderr.read())
        await self.request("initialize", HELLO)
        self.send("notifications/initialized")
        return self

    async def __aexit__(self, *_):
        self.process.stdin.close()
        try:
            await asyncio.wait_for(self.process.wait(), 5)
        finally:
            if self.process.returncode is None:
                self.process.kill()
        await self._reader
        self.log = (await self._log).decode()

    def send(self, method, params=None, **more):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}, **more}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")

    def request(self, method, params=None):
        """A future of the result, whose `id` is the request's."""
        answer = _Answer()
        answer.id = next(self._ids)
        self._waiting[answer.id] = answer
        self.send(method, params, id=answer.id)
        return answer

    def start(self, tool, /, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})

    def cancel(self, answer):
        self.send("notifications/cancelled", {"requestId": answer.id})
        answer.cancel()

    async def call(self, tool, /, **arguments):
        """The tool's JSON, be it a result or an error."""
        return json.loads((await self.start(tool, **arguments))["content"][0]["text"])

    async def _read(self):
        async for line in self.process.stdout:
            message = json.loads(line)
            if (answer := self._waiting.pop(message.get("id"), None)) and not answer.done():
                answer.set_result(message.get("result", message))
        for answer in self._waiting.values():
            answer.cancel()


class _Answer(asyncio.Future):
    id = 0
