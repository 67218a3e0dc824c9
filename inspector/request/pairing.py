"""Which call each tool result answers."""

from collections import defaultdict, deque
from functools import cached_property
from itertools import product

from inspector.core.conversation import Call, Message, Part


def pair_results(messages: list[Message], has_unseen_calls: bool) -> None:
    """By id where a result has one, and otherwise by name, or in the order of the last calls."""
    by_id: dict[str, Call] = {}
    waiting = _Waiting([])
    for message in messages:
        if message.calls:
            by_id |= {call.id: call for call in message.calls if call.id}
            waiting = _Waiting(message.calls)
        if message.role != "tool":
            continue
        call = by_id.get(message.call_id.text) if message.call_id else None
        if call := call or waiting.next_for(message):
            waiting.answered.add(call.path)
            message.answers = call.path
            if call.id and not message.call_id:
                message.call_id = Part(call.id, (message.origins or [message.path])[0] / "call_id")
        else:
            message.answers_unseen = has_unseen_calls


class _Waiting:
    """The last message's calls, for the results that no id pairs."""

    def __init__(self, calls: list[Call]) -> None:
        self.calls = calls
        self.answered: set[str] = set()

    @cached_property
    def _queues(self) -> defaultdict[tuple[str | None, bool], deque[Call]]:
        """By a result's name and whether it has an id. Two ids that differ are no match, and nor are two names."""
        queues: defaultdict[tuple[str | None, bool], deque[Call]] = defaultdict(deque)
        for call in self.calls:
            for key in product((call.name, None), (False,) if call.id else (False, True)):
                queues[key].append(call)
        return queues

    def next_for(self, result: Message) -> Call | None:
        queue = self._queues[result.name.text if result.name else None, bool(result.call_id)]
        while queue and queue[0].path in self.answered:
            queue.popleft()
        return queue[0] if queue else None
