"""DeepSeek V4's format, as DeepSeek's `deepseek-recipe` lays it out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from inspector.core.conversation import Call, Conversation, Json, Message, Tool, response_schema
from inspector.core.display import printable
from inspector.core.errors import FormatError
from inspector.core.prompt import ChatFormat, Prompt, joined_system_note
from inspector.core.tracing import concat, derived, joined
from inspector.formats.deepseek_json import strict_schema, to_json

BOS, EOS = "<｜begin▁of▁sentence｜>", "<｜end▁of▁sentence｜>"
USER, ASSISTANT = "<｜User｜>", "<｜Assistant｜>"
OPEN_CALLS = "\n\n<｜DSML｜tool_calls>\n"

HIGH_EFFORT = (
    "Reasoning Effort: Absolute maximum with no shortcuts permitted.\n"
    "You MUST be very thorough in your thinking and comprehensively decompose the problem to resolve the root cause, "
    "rigorously stress-testing your logic against all potential paths, edge cases, and adversarial scenarios.\n"
    "Explicitly write out your entire deliberation process, documenting every intermediate step, considered "
    "alternative, and rejected hypothesis to ensure absolutely no assumption is left unchecked.\n\n"
)
MAX_EFFORT = (
    "Reasoning Effort: Beyond maximum — exhaustive, relentless, and uncompromising.\n"
    "You MUST reason with the utmost depth and rigor, leaving absolutely nothing to chance: exhaustively decompose "
    "the problem into its most fundamental components, trace every causal chain to its root, and resolve the "
    "underlying cause rather than any surface symptom.\n"
    "Do not stop reasoning until you have independently verified the solution from multiple angles and are certain "
    "that no assumption remains unchecked and no error remains undiscovered.\n\n"
)
EFFORTS = {
    **dict.fromkeys(("minimal", "low"), ""),
    **dict.fromkeys(("medium", "high", "xhigh"), HIGH_EFFORT),
    **dict.fromkeys(("ultra", "max"), MAX_EFFORT),
}
BEFORE_TOOLS = """

## Tools

You have access to a set of tools to help answer the user's question. You can invoke tools by writing a \
"<｜DSML｜tool_calls>" block like the following:

<｜DSML｜tool_calls>
<｜DSML｜invoke name="$TOOL_NAME">
<｜DSML｜parameter name="$PARAMETER_NAME" string="true|false">$PARAMETER_VALUE</｜DSML｜parameter>
...
</｜DSML｜invoke>
<｜DSML｜invoke name="$TOOL_NAME2">
...
</｜DSML｜invoke>
</｜DSML｜tool_calls>

String parameters should be specified as is and set `string="true"`. For all other types (numbers, booleans, arrays, \
objects), pass the value in JSON format and set `string="false"`.

If thinking_mode is enabled (triggered by <think>), you MUST output your complete reasoning inside <think>...</think> \
BEFORE any tool calls or final response.

Otherwise, output directly after </think> with tool calls or final response.

### Available Tool Schemas

"""
AFTER_TOOLS = "\n\nYou MUST strictly follow the above defined tool name and parameter schemas to invoke tool calls.\n"
JSON_OBJECT = (
    "\n\nYou are a helpful assistant designed to output JSON.\n## Response Format:\n\nReply with JSON object ONLY."
)
JSON_SCHEMA = "\n\n## Response Format:\n\nYou MUST strictly adhere to the following schema to reply:\n"

_BILLING_HEADER = re.compile(r"x-anthropic-billing-header.*?(?:\n\s*|(?=You are)|\Z)")


@dataclass(frozen=True)
class DeepSeekV4(ChatFormat):
    # DeepSeek's API differs from its encoder, as its bills show.
    opens_with_blank_line: bool = True  # Before the tools or the response format, where there is no system message.
    states_effort: bool = True

    def render(self, conversation: Conversation, arguments: Json) -> Prompt:
        effort = _effort(arguments)
        thinking = effort is not None
        tools, must_call = _offered(conversation.tools, arguments.get("tool_choice"))
        if must_call and thinking:
            raise FormatError("tool_choice: DeepSeek V4 cannot force a tool call while thinking is on")
        systems = [message for message in conversation.messages if message.role == "system"]
        turns = [*_in_call_order(conversation.messages)]

        system = joined("\n\n", filter(None, map(_system_text, systems)))
        instructions = concat(_instructions(tools, conversation.response_format or {}))
        if not system and not self.opens_with_blank_line:
            instructions = instructions.removeprefix("\n\n")
        out = [BOS, effort if effort and self.states_effort else "", system, instructions]

        in_user_turn = False
        for message in turns:
            if message.role == "assistant":
                out += _assistant_turn(message, thinking and (bool(tools) or message.prefix), message.prefix)
            else:
                text = _text(message)
                out.append("\n\n" if in_user_turn else USER)
                out += [text] if message.role == "user" else ["<tool_result>", text, "</tool_result>"]
            in_user_turn = message.role != "assistant"
        if conversation.opens_reply:
            out += [ASSISTANT, "<think>" if thinking else "</think>", OPEN_CALLS if must_call else ""]
        notes = [joined_system_note(message) for message in systems if message is not conversation.messages[0]]
        return Prompt(concat(out), notes)

    def reads_references(self, conversation: Conversation) -> bool:
        """It declares deferred tools like any others, and writes a reference as the tool's name."""
        return True


def _instructions(tools: list[Tool], shape: Json) -> Iterator[str]:
    if tools:
        yield from (BEFORE_TOOLS, joined("\n", map(_declaration, tools)), AFTER_TOOLS)
    if shape.get("type") == "json_object":
        yield JSON_OBJECT
    elif shape.get("type") == "json_schema":
        yield from (JSON_SCHEMA, to_json(response_schema(shape)))


def _effort(arguments: Json) -> str | None:
    """The text of the effort level, or None when thinking is off. Naming a level turns thinking on."""
    level = arguments.get("reasoning_effort")
    implied = arguments["thinking_mode"] == "thinking" if "thinking_mode" in arguments else level is not None
    if level == "none" or not arguments.get("thinking", arguments.get("enable_thinking", implied)):
        return None
    if str(level or "low") not in EFFORTS:
        raise FormatError(f"reasoning_effort: DeepSeek V4 takes none, {', '.join(EFFORTS)}, not `{printable(level)}`")
    return EFFORTS[level or "low"]


def _offered(tools: list[Tool], choice: object) -> tuple[list[Tool], bool]:
    """The tools that the model sees, and whether it must call one."""
    if choice == "none" or not tools:
        return [], False
    if not (isinstance(choice, dict) and isinstance(choice.get("function"), dict)):
        return tools, choice == "required"
    named = [tool for tool in tools if tool.function["name"] == choice["function"].get("name")]
    if not named:
        raise FormatError("tool_choice: it names a function that is not in `tools`")
    return named, True


def _in_call_order(messages: list[Message]) -> Iterator[Message]:
    """The turns, with each call's result in the order of the calls."""
    remaining = (message for message in messages if message.role != "system")
    for message in remaining:
        if message.role == "tool" and not message.answers_unseen:
            raise FormatError(f"{message.path}: DeepSeek V4 needs a tool result to follow the call that it answers")
        yield message
        if message.role == "assistant" and message.calls:
            results: list[Message] = []
            while len(results) < len(message.calls) and (reply := next(remaining, None)) and reply.role == "tool":
                if reply.answers_unseen:
                    yield reply
                else:
                    results.append(reply)
            by_call = {reply.answers: reply for reply in results}
            for call in message.calls:
                if call.path not in by_call:
                    raise FormatError(f"{call.path}: DeepSeek V4 needs each tool call to be followed by its own result")
                yield by_call[call.path]


def _text(message: Message) -> str:
    return joined("\n\n", [part.text for part in message.parts])


def _system_text(message: Message) -> str:
    text = _text(message)
    return text[header.end() :] if (header := _BILLING_HEADER.match(text)) else text


def _declaration(tool: Tool) -> str:
    function = tool.function
    schema = function.get("parameters")
    if function.get("strict") is True:
        schema = strict_schema(schema or {"type": "object"})
    fields = {"name": function["name"], "description": function.get("description", ""), "parameters": schema or {}}
    return derived(to_json(fields), tool.definition)


def _assistant_turn(message: Message, keeps_reasoning: bool, continued: bool) -> Iterator[str]:
    text = _text(message)
    yield ASSISTANT
    if keeps_reasoning:
        yield from ("<think>", message.thought)
    if text or not (continued and keeps_reasoning):
        yield from ("</think>", text)
    if message.calls:
        yield OPEN_CALLS
        for call in message.calls:
            yield from _invocation(call)
        yield "</｜DSML｜tool_calls>"
    if not continued:
        yield EOS


def _invocation(call: Call) -> Iterator[str]:
    yield from ('<｜DSML｜invoke name="', call.name, '">\n')
    for key, value in ({"arguments": call.raw} if call.arguments is None else call.arguments).items():
        flag, text = ("true", value) if isinstance(value, str) else ("false", to_json(value))
        yield from ('<｜DSML｜parameter name="', key, f'" string="{flag}">', text, "</｜DSML｜parameter>\n")
    yield "</｜DSML｜invoke>\n"
