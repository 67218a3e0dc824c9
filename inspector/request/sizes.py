"""The limits on a conversation, which keep a small request from making a huge prompt or a long search."""

from collections import Counter

from inspector.core.conversation import Conversation, Message, Tool
from inspector.core.errors import TooLargeError
from inspector.core.limits import MAX_LOOKUPS, MAX_MESSAGES, MAX_REPEATED, MAX_TOOLS


def check_sizes(conversation: Conversation) -> None:
    messages = conversation.messages
    tools = conversation.tools + [tool for message in messages for tool in message.tools]
    if len(messages) > MAX_MESSAGES:
        raise TooLargeError(f"{messages[MAX_MESSAGES].path}: over the limit of {MAX_MESSAGES:,} messages")
    if len(tools) > MAX_TOOLS:
        raise TooLargeError(f"{tools[MAX_TOOLS].path}: over the limit of {MAX_TOOLS:,} tools")
    if results := [message for message in messages if message.role == "tool"]:
        _check_repeats(results, messages, tools)


def _check_repeats(results: list[Message], messages: list[Message], tools: list[Tool]) -> None:
    """A format may write a call's name again for each result, and a tool again for each reference to it."""
    names: dict[str | None, int] = {}  # By id, the longest. Formats differ in which call of one id they take.
    for message in messages:
        for call in message.calls:
            if len(call.name) > names.get(call.id, 0):
                names[call.id] = len(call.name)
    definitions: Counter[str] | None = None
    repeated = lookups = 0
    for result in results:
        repeated += names.get(result.call_id.text, 0) if result.call_id else 0
        for part in result.parts:
            if part.is_reference:
                definitions = definitions or _sizes_by_name(tools)
                repeated += definitions[part.text]
                lookups += len(tools)
        if repeated > MAX_REPEATED:
            raise TooLargeError(
                f"{result.path}: the results repeat over {MAX_REPEATED:,} characters of their calls' names "
                "and of the tools that they refer to, which is the limit"
            )
        if lookups > MAX_LOOKUPS:
            raise TooLargeError(f"{result.path}: over the limit of {MAX_LOOKUPS:,} for tool references × tools")


def _sizes_by_name(tools: list[Tool]) -> Counter[str]:
    sizes: Counter[str] = Counter()
    for tool in tools:
        sizes[tool.function["name"]] += len(str(tool.definition))
    return sizes
