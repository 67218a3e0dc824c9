"""The same conversation in each wire format gives the same prompt, with a breakdown by that format's own paths."""

import base64
import json

import pytest

from inspector import count, inspect
from inspector.core.errors import InputError
from inspector.core.notes import grouped
from inspector.request.recognise import read
from tests.places import SHARED
from tests.samples import SEARCH, WEATHER, assistant, call, parts, result, system, user
from tests.support import (
    DEEPSEEK,
    GLM,
    HOSTED,
    assert_adds_up,
    image_url,
    need,
    noted,
    png_header,
    shared,
    texts,
    through,
    without,
)

PNG = base64.b64encode(png_header(56, 56)).decode()
LINK, FUNCTION, ARGUMENTS, ANSWER = (
    f"data:image/png;base64,{PNG}",
    WEATHER["function"],
    {"city": "Oslo"},
    {"rain": True},
)
DESCRIBED, SCHEMA = {key: FUNCTION[key] for key in ("name", "description")}, FUNCTION["parameters"]
CHAT = {
    "messages": [
        system("S"),
        user([*parts("Q"), image_url(LINK)]),
        assistant("A", call("1", "get_weather", ARGUMENTS), reasoning_content="R"),
        result("1", json.dumps(ANSWER)),
    ],
    "tools": [WEATHER],
}
UPPER = json.loads(json.dumps(SCHEMA).replace('"object"', '"OBJECT"').replace('"string"', '"STRING"'))
# Each body, with the paths of its result and its tool.
BODIES = {
    "Gemini": (
        {
            "system_instruction": {"parts": [{"text": "S"}]},
            "contents": [
                {"parts": [{"text": "Q"}, {"inlineData": {"mimeType": "image/png", "data": PNG}}]},
                {
                    "role": "model",
                    "parts": [
                        {"text": "R", "thought": True},
                        {"text": "A"},
                        {"functionCall": {"name": "get_weather", "args": ARGUMENTS}, "thoughtSignature": "x"},
                    ],
                },
                {"role": "user", "parts": [{"functionResponse": {"name": "get_weather", "response": ANSWER}}]},
            ],
            "tools": [{"functionDeclarations": [DESCRIBED | {"parameters": UPPER}]}],
        },
        "contents[2].parts[0]",
        "tools[0].functionDeclarations[0]",
    ),
    "Bedrock Converse": (
        {
            "system": [{"text": "S"}, {"cachePoint": {"type": "default"}}],
            "messages": [
                user([{"text": "Q"}, {"image": {"format": "png", "source": {"bytes": PNG}}}]),
                assistant(
                    [
                        {"reasoningContent": {"reasoningText": {"text": "R", "signature": "x"}}},
                        {"text": "A"},
                        {"toolUse": {"toolUseId": "1", "name": "get_weather", "input": ARGUMENTS}},
                    ]
                ),
                user([{"toolResult": {"toolUseId": "1", "content": [{"json": ANSWER}], "status": "success"}}]),
            ],
            "toolConfig": {"tools": [{"toolSpec": DESCRIBED | {"inputSchema": {"json": SCHEMA}}}]},
        },
        "messages[2].content[0].toolResult.content[0]",
        "toolConfig.tools[0]",
    ),
    "Ollama": (
        {
            "messages": [
                system("S"),
                user("Q") | {"images": [PNG]},
                assistant("A", {"function": {"name": "get_weather", "arguments": ARGUMENTS}}, thinking="R"),
                {"role": "tool", "tool_name": "get_weather", "content": json.dumps(ANSWER)},
            ],
            "tools": [WEATHER],
        },
        "messages[3].content",
        "tools[0]",
    ),
    "Messages with parts, AI SDK": (
        {
            "system": "S",
            "messages": [
                {"role": "user", "parts": [*parts("Q"), {"type": "file", "mediaType": "image/png", "url": LINK}]},
                {
                    "role": "assistant",
                    "parts": [
                        {"type": "step-start"},
                        {"type": "reasoning", "text": "R"},
                        *parts("A"),
                        {"type": "tool-get_weather", "toolCallId": "1", "input": ARGUMENTS, "output": ANSWER},
                    ],
                },
            ],
            "tools": [DESCRIBED | {"inputSchema": SCHEMA}],
        },
        "messages[1].parts[3].output",
        "tools[0]",
    ),
    "Messages with parts, OpenTelemetry": (
        {
            "messages": [
                {"role": "system", "parts": [{"type": "text", "content": "S"}]},
                {
                    "role": "user",
                    "parts": [{"type": "text", "content": "Q"}, {"type": "blob", "modality": "image", "content": PNG}],
                },
                {
                    "role": "assistant",
                    "parts": [
                        {"type": "reasoning", "content": "R"},
                        {"type": "text", "content": "A"},
                        {"type": "tool_call", "id": "1", "name": "get_weather", "arguments": ARGUMENTS},
                    ],
                },
                {"role": "tool", "parts": [{"type": "tool_call_response", "id": "1", "response": ANSWER}]},
            ],
            "tools": [{"type": "function", **FUNCTION}],
        },
        "messages[3].parts[0].response",
        "tools[0]",
    ),
    "OpenAI Responses": (
        {
            "instructions": "S",
            "input": [
                user([*parts("Q"), {"type": "input_image", "image_url": LINK}]),
                {"type": "reasoning", "summary": [], "content": [{"type": "reasoning_text", "text": "R"}]},
                assistant("A"),
                {"type": "function_call", "call_id": "1", "name": "get_weather", "arguments": json.dumps(ARGUMENTS)},
                {"type": "function_call_output", "output": json.dumps(ANSWER)},
            ],
            "tools": [{"type": "function", **FUNCTION, "allowed_callers": ["direct"]}],
        },
        "input[4].output",
        "tools[0]",
    ),
}


@pytest.mark.parametrize("model", [GLM, DEEPSEEK])
@pytest.mark.parametrize("name", BODIES)
def test_the_same_conversation(name, model):
    need(model)
    body, result_path, tool_path = BODIES[name]
    inspection, chat = (inspect(each, model, thinking="on") for each in (body, CHAT))
    assert (inspection.prompt, inspection.total, inspection.notes) == (chat.prompt, chat.total, [])
    assert inspection.read_as == name.partition(",")[0]
    assert texts(inspection)[result_path] == json.dumps(ANSWER) and "Wetter" in texts(inspection)[tool_path]


@pytest.mark.parametrize("name", BODIES)
def test_each_format_can_lose_a_call_and_its_tools(name):
    body = BODIES[name][0]
    trimmed = without(body, "tool", "call and result")
    assert inspect(trimmed, "Tiny", wire=read(body).reading.wire).prompt == "<s>system:S</s><s>user:Q</s><s>"


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("bodies/gemini.json", "Gemini"),
        ("bodies/bedrock.json", "Bedrock Converse"),
        ("bodies/claude-tools.json", "Anthropic Messages"),
        ("logs/otel-genai-input-messages.json", "Messages with parts"),
    ],
)
def test_real_bodies_lose_nothing(file, name):
    shared(f"samples/{file}")
    inspection = inspect(SHARED / "samples" / file, "Tiny")
    assert (inspection.read_as, [note for note in inspection.notes if note.kind != "model"]) == (name, [])


def test_a_prompt_body():
    assert inspect({"model": "Tiny", "prompt": ["abc"]}).segments[0][:4] == ("text", "prompt[0]", "abc", 3)
    assert inspect({"model": "Tiny", "prompt": "Q", "system": "S"}).prompt == "<s>system:S</s><s>user:Q</s><s>"
    assert noted(inspect({"model": "Tiny", "prompt": "a", "suffix": "b"}), "uncounted") == ["suffix"]
    with pytest.raises(InputError, match="several prompts"):
        count({"model": "Tiny", "prompt": ["a", "b"]})


@pytest.mark.parametrize(
    "tools",
    [
        [WEATHER],
        [FUNCTION],
        [DESCRIBED | {"input_schema": SCHEMA}],
        [{"functionDeclarations": [FUNCTION]}],
        [{"toolSpec": DESCRIBED | {"inputSchema": {"json": SCHEMA}}}],
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [DESCRIBED | {"inputSchema": SCHEMA, "title": "T"}]}},
    ],
)
def test_a_tool_list_in_any_spelling(tools):
    inspection = inspect(tools, "Tiny")
    assert (inspection.prompt, inspection.notes) == (json.dumps(WEATHER, ensure_ascii=False), [])
    assert inspection.read_as == "Tool list"


@pytest.mark.parametrize("model", HOSTED)
def test_a_tool_list_counts_what_it_adds(model):
    need(model)
    tools, greeting = [WEATHER, SEARCH], {"messages": [user("Hello")]}
    inspection = inspect(tools, model)
    assert inspection.total == count(tools, model) == count(greeting | {"tools": tools}, model) - count(greeting, model)
    assert [*texts(inspection)] == ["tools[0]", "tools[1]"] and len(inspection.ids) == inspection.total
    assert_adds_up(inspection)


def test_githubs_tools():
    need(GLM)
    listed = json.loads(shared("samples/tools/github-tools-list.json"))
    assert count(listed, GLM) == pytest.approx(28_600, rel=0.005)
    assert count({"messages": [user("Hi")], "tools": listed["result"]["tools"]}, GLM) == count(listed, GLM) + 13


def test_a_dict_that_is_no_request_is_refused_and_a_str_is_offered():
    with pytest.raises(InputError, match="`author` beside `text`"):
        count({"text": "a", "author": "b"}, "Tiny")
    assert count({"text": "a", "author": "b"}, "Tiny", wire="text") == 1
    assert "give it as a dict" in inspect(json.dumps([user("Hi")]), "Tiny").notes[0]


ORPHAN = {"previous_response_id": "r", "input": [{"type": "function_call_output", "call_id": "1", "output": "Alpha"}]}
CUSTOM = {"id": "1", "type": "custom", "custom": {"name": "sql", "input": "Alpha"}}
ONCE_REFUSED = {
    "a stored call": ORPHAN,
    "a skipped call": {"input": [user("Go"), {"type": "local_shell_call", "call_id": "1"}, *ORPHAN["input"]]},
    "a custom call": [user("Go"), assistant(None, CUSTOM), result("1", "r")],
    "a custom item": [
        user("Go"),
        {"type": "custom_tool_call", "call_id": "1", **CUSTOM["custom"]},
        {"type": "custom_tool_call_output", "call_id": "1", "output": "r"},
    ],
    "a legacy call": [
        user("Go"),
        {"role": "assistant", "function_call": {"name": "f", "arguments": "{}"}},
        {"role": "function", "name": "f", "content": "Alpha"},
    ],
    "a prefill": [user("Go"), assistant("Alpha", partial=True)],
}


@pytest.mark.parametrize("model", HOSTED)
def test_valid_bodies_are_counted_on_every_format(model):
    need(model)
    for name, body in ONCE_REFUSED.items():
        inspection = inspect(body, model)
        assert "Alpha" in "".join(texts(inspection).values()) and not noted(inspection, "untraced"), name
    assert inspection.prompt.endswith("Alpha")


def test_a_body_with_only_a_document_keeps_its_frame():
    document = {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "Twelve bytes"}}
    inspection = inspect([user([document])], "Tiny")
    assert inspection.prompt == "<s>user:</s><s>"
    assert inspection.notes == ["messages[0].content[0]: a block of type `document` is not counted (12 tokens of text)"]


def test_a_cleared_system_message():
    reminder = system("Note") | {"clear_at": "next_user_message"}
    inspection = inspect([user("a"), reminder, assistant("b"), user("c"), reminder], "Tiny")
    assert inspection.prompt.count("Note") == 1 and noted(inspection, "omitted") == ["messages[1]"]


def test_deferred_tools_and_references():
    need(GLM)
    tools = [{"name": name, "description": f"Does {name}", "input_schema": {}, "defer_loading": True} for name in "ab"]
    found = {
        "type": "tool_result",
        "tool_use_id": "1",
        "content": [*parts("See"), {"type": "tool_reference", "tool_name": "b"}],
    }
    body = {
        "tools": tools,
        "messages": [user("Go"), assistant([{"type": "tool_use", "id": "1", "name": "f"}]), user([found])],
    }
    inspection = inspect(body, GLM)
    assert "See" in inspection.prompt and "Does b" in texts(inspection)["tools[1]"]
    assert [(note.kind, note.path) for note in inspection.notes] == [("omitted", "tools[0]")]
    assert noted(inspect(body, "Tiny"), "dropped") == ["messages[2].content[0].content[1]"]


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"enable_thinking": False}, "False||"),
        ({"reasoning": {"enabled": False}}, "False||"),
        ({"think": False}, "False||"),
        ({"reasoning": {"effort": "low"}}, "|low|"),
        ({"thinking": {"type": "enabled", "keep": "all"}}, "True||True"),
    ],
)
def test_other_servers_spellings_of_thinking(fields, shown):
    template = "{{ enable_thinking }}|{{ reasoning_effort }}|{{ preserve_thinking }}"
    assert through(template, {"messages": [user("Hi")], **fields}).prompt == shown


def test_like_notes_are_shown_once_with_their_number():
    notes = inspect([user([{"type": "note", "text": "ab"}] * 5 + parts("Hi"))], "Tiny").notes
    (line,) = map(str, grouped(notes))
    assert line.endswith(
        "content[2] and 2 more: a block of type `note` is not counted (5 times, 10 tokens of text in all)"
    )


def test_a_converse_block_that_is_no_object_is_named():
    with pytest.raises(InputError, match=r"content\[1\]: expected an object"):
        read({"messages": [user([{"text": "Q"}, 1])]})
