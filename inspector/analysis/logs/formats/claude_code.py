"""Claude Code's transcripts: a tree of entries, in which one reply is spread over a line for each of its blocks."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from inspector.analysis.logs.formats.transcript import Transcript, path_to
from inspector.analysis.logs.records import Record, amount, bill_in, digest, first, seconds, tools_called_in
from inspector.core.conversation import Json

_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "permission-mode")
_IDS = ("sessionId", "session_id", "leafUuid", "messageId")
_ATTACHED = "Claude Code's attachments are not counted, since the log lacks the words that they were sent in"


@dataclass(eq=False)
class _Turn:
    parent: "_Turn | None"
    role: str
    content: str | list[Json]
    results: list[Json] = field(default_factory=list)  # Of its calls. Each is a branch of its own in the file.

    @cached_property
    def messages(self) -> list[Json]:
        own = {"role": self.role, "content": self.content}
        return [own, {"role": "user", "content": self.results}] if self.results else [own]


@dataclass
class _Reply:
    line: int
    turn: _Turn
    record: Record
    blocks: set[bytes] = field(default_factory=set)  # Their digests.


class ClaudeCode(Transcript):
    def __init__(self, file: str) -> None:
        super().__init__(file)
        self.turns: dict[str, _Turn | None] = {}  # By entry. One that holds no message stands for its parent's.
        self.threads: dict[str, str] = {}  # By entry.
        self.replies: dict[str, _Reply] = {}  # By the message's id.
        self.lasts: dict[tuple[str | None, str | None], str] = {}
        self.remarks: tuple[str, ...] = ()

    @staticmethod
    def claims(entry: Json) -> bool:
        is_message = entry.get("type") in ("user", "assistant") and "message" in entry
        return "parentUuid" in entry or (
            (is_message or entry.get("type") in _BOOKKEEPING) and bool(first(entry, *_IDS))
        )

    def add(self, entry: Json, line: int) -> None:
        name = entry.get("uuid") or f"line {line}"
        if "parent_tool_use_id" in entry and "parentUuid" not in entry:
            entry = self.linked(entry, name)
        parent = entry.get("parentUuid") or ""
        if name in self.turns and "message" in entry and entry.get("type") == "user":  # History is sometimes repeated.
            return
        turn = self.turns[name] = self.turns.get(parent)  # After a compaction there is no parent, so all starts anew.
        thread = self.threads[name] = self.thread_of(entry, name)
        if entry.get("type") == "attachment":
            self.remarks = (_ATTACHED,)
        elif entry.get("type") == "user":
            self.turns[name] = _after_user(turn, entry["message"]["content"])
        elif entry.get("type") == "assistant" and entry["message"].get("model") != "<synthetic>":
            self.turns[name] = self.reply(entry, line, turn, thread)

    def linked(self, entry: Json, name: str) -> Json:
        """The output of `claude --output-format stream-json` is in order, and names no parents."""
        session, agent = entry.get("session_id"), entry["parent_tool_use_id"]
        parent, self.lasts[session, agent] = self.lasts.get((session, agent)), name
        return entry | {"parentUuid": parent, "sessionId": session, "isSidechain": bool(agent), "agentId": agent}

    def thread_of(self, entry: Json, name: str) -> str:
        """Each sub-agent has its own."""
        session = entry.get("sessionId") or self.file
        if not entry.get("isSidechain"):
            return str(session)
        inherited = self.threads.get(first(entry, "parentUuid", "logicalParentUuid"))
        if "agentId" not in entry and inherited and inherited != session:
            return inherited
        return f"{session} {entry.get('agentId') or name}"

    def reply(self, entry: Json, line: int, parent: _Turn | None, thread: str) -> _Turn:
        message = entry["message"]
        identity = message.get("id") or entry.get("requestId")
        if (key := identity or f"line {line}") not in self.replies:
            record = Record(None, time=seconds(entry.get("timestamp")), identity=identity, thread=thread)
            self.replies[key] = _Reply(line, _Turn(parent, "assistant", []), record)
        turn, record, seen = self.replies[key].turn, self.replies[key].record, self.replies[key].blocks
        content = message["content"]
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        assert isinstance(turn.content, list)
        turn.content += [block for block in blocks if digest(block) not in seen]
        seen.update(map(digest, blocks))
        # Every line repeats the usage, and the early ones have only part of the output.
        bill = bill_in(message)
        if bill and bill.input and (record.bill is None or (bill.output or 0) >= (record.bill.output or 0)):
            record.bill, record.model, record.cost = bill, message.get("model"), amount(entry.get("costUSD"))
        return turn

    def remaining(self) -> Iterator[tuple[int, Record]]:
        for key in [*self.replies]:
            reply = self.replies.pop(key)  # Or each would keep its whole history in memory.
            if (record := reply.record).bill:
                messages = [own for turn in path_to(reply.turn.parent, reply.line) for own in turn.messages]
                record.body = {"model": record.model, "messages": messages} if messages else None
                record.called, record.remarks = tools_called_in(reply.turn.content), self.remarks
                yield reply.line, record


def _after_user(turn: _Turn | None, content: str | list[Json]) -> _Turn:
    is_result = isinstance(content, list) and any(block.get("type") == "tool_result" for block in content)
    if turn and turn.role == "assistant" and is_result and isinstance(content, list):
        turn.results += content
        return turn
    return _Turn(turn, "user", content)
