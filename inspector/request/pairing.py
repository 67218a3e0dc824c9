"""Which call each tool result answers."""

from inspector.core.conversation import Call, Message, Part


def pair_results(messages: list[Message], has_unseen_calls: bool) -> None:
    """By id where a result has one, and otherwise by name, or in the order of the last calls."""
    by_id: dict[str, Call] = {}
    waiting: dict[str, Call] = {}  # The last message's calls that have no result yet, by path.
    for message in messages:
        if message.calls:
            by_id |= {call.id: call for call in message.calls if call.id}
            waiting = {call.path: call for call in message.calls}
        if message.role != "tool":
            continue
        call = by_id.get(message.call_id.text) if message.call_id else None
        if call := call or _next_without_id(message, waiting):
            waiting.pop(call.path, None)
            message.answers = call.path
            if call.id and not message.call_id:
                message.call_id = Part(call.id, (message.origins or [message.path])[0] / "call_id")
        else:
            message.answers_unseen = has_unseen_calls


def _next_without_id(result: Message, waiting: dict[str, Call]) -> Call | None:
    """Two ids that differ are no match, and nor are two names."""
    for call in waiting.values():
        if not (call.id and result.call_id) and (result.name is None or result.name.text == call.name):
            return call
    return None
