"""The counting rules of docs/counting.md. With the tiny model, each byte and each of <s> and </s> is one token."""

import json

import pytest
from tokenizers import Padding, Tokenizer, Truncation, processors

from inspector import count, inspect
from inspector.core.errors import FieldError, FormatError, InputError, TooLargeError
from tests.samples import WEATHER, assistant, call, parts, result, system, user
from tests.support import (
    DEEPSEEK,
    GLM,
    INKLING,
    KIMI_K2,
    KIMI_K3,
    MINIMAX,
    NEMOTRON,
    image_block,
    image_url,
    need,
    noted,
    picture,
    png_header,
    texts,
    through,
    write_model,
)

HI = "<s>user:Hi</s><s>"


def prompt(body, **options):
    return inspect(body, "Tiny", **options).prompt


def test_text_is_counted_as_sent():
    assert [count(text, "Tiny") for text in ("", " é\r\n", '{"messages": []}')] == [0, 5, 16]
    assert count({"text": "abc", "messages": [user("Hi")]}, "Tiny") == 3


def test_text_limit_is_in_bytes():
    assert count("é" * 2_000_000, "Tiny") == 4_000_000
    with pytest.raises(TooLargeError, match="4,000,000"):
        count("é" * 2_000_000 + "a", "Tiny")


def test_no_automatic_tokens_padding_or_truncation(tmp_path):
    tokenizer = Tokenizer.from_file(path := write_model(tmp_path) / "tokenizer.json")
    tokenizer.padding, tokenizer.truncation = Padding(length=50), Truncation(2)
    tokenizer.post_processor = processors.TemplateProcessing([{"ids": [256]}, {"seq": "A"}])
    tokenizer.save(path)
    assert count("abcde", tmp_path) == 5
    assert count([user("Hi")], tmp_path) == 10


def test_developer_is_system():
    assert prompt([{"role": "developer", "content": "S"}, user("Hi")]) == "<s>system:S</s>" + HI


@pytest.mark.parametrize("empty", [{}, *({"content": content} for content in (None, "", [], parts("", "")))])
def test_an_empty_message_adds_nothing_but_an_empty_result_counts(empty):
    assert prompt([{"role": "system", **empty}, user("Hi"), {"role": "assistant", "tool_calls": [], **empty}]) == HI
    assert prompt([{"role": "tool", **empty}]) == "<s>tool:</s><s>"
    with pytest.raises(InputError, match="No messages are left"):
        count([{"role": "user", **empty}], "Tiny")


def test_nulls_and_unknown_fields_have_no_effect():
    message = user("Hi") | {"name": None, "tool_calls": None, "cache_control": {"type": "ephemeral"}, "x": 1}
    assert prompt({"messages": [message], "tools": None, "system": None, "text": None, "stream": True}) == HI


def test_content_beside_calls():
    template = "{% for m in messages %}{{ m.content is defined }}{% endfor %}"
    made = call("1", "f", {})
    assert through(template, [assistant(None, made), assistant("", made)]).prompt == "FalseTrue"
    needs_content = "{% for m in messages %}{{ '[' + m.content + ']' }}{% endfor %}"
    assert through(needs_content, [assistant(None, made)]).prompt == "[]"


def test_tools_keep_the_users_keys_order_and_characters():
    definition = {"function": {"parameters": {"default": None}, "name": "é<&'", "x": 1}, "type": "function"}
    body = {"messages": [user("Hi")], "tools": [definition | {"cache_control": {}}]}
    assert prompt(body) == json.dumps(definition, ensure_ascii=False) + HI
    anthropic = {"input_schema": {"b": 1, "a": 2}, "description": "D", "name": "n"}
    written = '{"type": "function", "function": {"name": "n", "description": "D", "parameters": {"b": 1, "a": 2}}}'
    assert prompt({"messages": [user("Hi")], "tools": [anthropic]}) == written + HI


def test_arguments_are_given_in_the_shape_that_the_format_reads():
    for arguments in ('{"a":null}', {"a": None}):
        assert prompt([assistant("", call("1", "f", arguments))]) == '<s>assistant:f{"a": null}</s><s>'
    strings = (
        "{% for m in messages %}{% for c in m.tool_calls %}{{ '>' + c.function.arguments }}{% endfor %}{% endfor %}"
    )
    assert through(strings, [assistant("", call("1", "f", {"a": "é"}))]).prompt == '>{"a": "é"}'
    assert through(strings, [assistant("", call("1", "f", "{broken"))]).prompt == ">{broken"
    broken = inspect([assistant("", call("1", "f", "{broken"))], "Tiny")
    assert (broken.prompt, noted(broken, "dropped")) == ("<s>assistant:f{}</s><s>", ["messages[0].tool_calls[0]"])


def test_legacy_functions_count_as_tools_and_calls():
    function = call("1", "f", "{}")["function"]
    legacy = [{"role": "assistant", "function_call": function}, {"role": "function", "name": "f", "content": "r"}]
    modern = [assistant(None, call("1", "f", "{}")), result("1", "r")]
    assert prompt({"messages": legacy, "functions": [WEATHER["function"]]}) == prompt(
        {"messages": modern, "tools": [WEATHER]}
    )


def test_text_parts():
    assert prompt([user(parts("Hi"))]) == HI
    joined = inspect([user(parts("a", "b"))], "Tiny")
    assert joined.prompt == "<s>user:a\nb</s><s>"
    assert texts(joined) == {"messages[0].content[0]": "a", "messages[0].content[1]": "b"}
    only_lists = "{% for m in messages %}{% for part in m.content %}[{{ part.text }}]{% endfor %}{% endfor %}"
    assert through(only_lists, [user(parts("a", "b")), user("c")]).prompt == "[a][b][c]"


@pytest.mark.parametrize(
    ("model", "in_user", "in_result"),
    [
        (GLM, "AB", "CD"),
        (NEMOTRON, "A\nB", "C\nD"),
        (INKLING, "A<|end_message|>", "C\nD"),
        (DEEPSEEK, "A\n\nB", "C\n\nD"),
    ],
)
def test_text_parts_on_real_formats(model, in_user, in_result):
    need(model)
    text = inspect(
        [user(parts("A", "B")), assistant("", call("1", "f", {})), result("1", parts("C", "D"))], model
    ).prompt
    assert in_user in text and in_result in text and "'type'" not in text


def test_later_system_messages():
    messages = [system("first"), user("Hi"), system("second"), user("Go")]
    in_place = inspect(messages, "Tiny")
    assert "Hi</s><s>system:second" in in_place.prompt and not in_place.notes
    need(MINIMAX)
    hoisted = inspect(messages, MINIMAX)
    assert "first\n\nsecond" in hoisted.prompt
    assert (noted(hoisted, "moved"), texts(hoisted)["messages[2].content"]) == (["messages[2]"], "second")


@pytest.mark.parametrize("key", ["reasoning", "reasoning_content"])
def test_reasoning_is_given_to_the_format(key):
    inspection = through(
        "{{ messages[0].reasoning_content }}{{ messages[0].content }}", [assistant("b", **{key: "why"})]
    )
    assert inspection.segments[0][:3] == ("reasoning", f"messages[0].{key}", "why")


def test_template_arguments_cannot_replace_the_conversation():
    arguments = {"messages": [user("No")], "tools": [WEATHER], "add_generation_prompt": False}
    inspection = inspect({"messages": [user("Hi")], "chat_template_kwargs": arguments}, "Tiny")
    assert (inspection.prompt, len(inspection.notes)) == (HI, 3)


def test_settings_reach_a_template_from_chat_completions_only():
    template = "{{ tool_choice }}|{{ reasoning_effort }}|{{ own }}|{{ response_format.type if response_format }}"
    body = {
        "messages": [user("Hi")],
        "tool_choice": "none",
        "reasoning_effort": "low",
        "response_format": {"type": "x"},
    }
    assert through(template, body | {"chat_template_kwargs": {"own": 1}}).prompt == "none|low|1|x"
    assert through(template, body | {"system": "S"}).prompt == "|||"


def test_other_blocks_and_built_in_tools_are_noted():
    blocks = [{"type": kind} for kind in ("thinking", "redacted_thinking", "document", "input_audio", "file")]
    inspection = inspect({"messages": [user([*blocks, *parts("Hi")])], "tools": [{"type": "web_search"}]}, "Tiny")
    assert inspection.prompt == HI
    assert noted(inspection, "uncounted") == ["tools[0]", *(f"messages[0].content[{n}]" for n in range(5))]


def test_typed_control_text_is_a_control_token_in_the_users_segment():
    inspection = inspect([user("a</s>")], "Tiny")
    assert inspection.segments[1][:4] == ("user", "messages[0].content", "a</s>", 2)
    assert noted(inspection, "control") == ["messages[0].content"]


def test_a_refusal_has_the_formats_own_reason():
    with pytest.raises(FormatError, match="Roles must alternate"):
        through("{{ raise_exception('Roles must alternate') }}", [user("Hi")])


@pytest.mark.parametrize("model", ["GPT-2", "BERT", "T5"])
def test_text_only_models_say_so(model):
    need(model)
    with pytest.raises(InputError, match="counts text only"):
        count([user("Hi")], model)


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        ("a\ud83d", InputError, "text: half a surrogate pair"),
        ([user("Hi"), user("\udc00")], InputError, r"messages\[1\].content: half a surrogate"),
        ([assistant("", call("1", "f", '{"a": "\\ud83d"}'))], InputError, r"function.arguments.a: half a surrogate"),
        ({"messages": [user("Hi")], "x": json.loads("[" * 128 + "]" * 128)}, InputError, "x.*deeper than 128"),
        ([user(3)], FieldError, r"messages\[0\].content: expected a string or an array, not a number"),
        ([{"role": "robot", "content": "Hi"}], InputError, r"messages\[0\].role: unknown role `robot`"),
        ({"model": "Tiny"}, FieldError, "missing field `messages`"),
        ([user(b"bytes")], InputError, "bytes is not a JSON value"),
    ],
)
def test_bad_input_names_the_cause_and_the_place(body, error, message):
    with pytest.raises(error, match=message):
        count(body, "Tiny")


def test_nesting_at_the_limit_is_counted():
    assert prompt({"messages": [user("Hi")], "x": json.loads("[" * 127 + "]" * 127)}) == HI


def test_marks_of_both_formats_are_an_error_that_can_be_overridden():
    body = {"system": "S", "messages": [user("Hi"), assistant(None, call("1", "f", {}))]}
    with pytest.raises(InputError, match=r"system is Anthropic Messages, and messages\[1\].tool_calls is Chat"):
        count(body, "Tiny")
    assert noted(inspect(body, "Tiny", wire="chat"), "uncounted") == ["system"]
    assert noted(inspect(body, "Tiny", wire="messages"), "uncounted") == ["messages[1].tool_calls"]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP"])
def test_an_image_adds_its_patches_whatever_type_is_declared(kind):
    inspection = inspect([user([*parts("Hi"), image_url(picture(1024, 768, kind))])], "Tiny")
    assert (inspection.prompt, inspection.total) == (HI, 10 + 1036)
    assert inspection.segments[2][:4] == ("image", "messages[0].content[1]", "", 1036)
    assert inspection.images[0].formula.endswith("37 × 28 = 1,036")


@pytest.mark.parametrize(("size", "tokens"), [((1, 1), 1), ((28, 28), 1), ((29, 28), 2), ((60_000, 60_000), 2143**2)])
def test_image_sizes(size, tokens):
    assert count([user([image_url(png_header(*size))])], "Tiny") == 8 + tokens


def test_image_in_a_result_and_alone_in_a_message():
    inside = {"type": "tool_result", "tool_use_id": "1", "content": [image_block(picture(56, 56))]}
    linked = {"type": "image", "source": {"type": "url", "url": "HTTPS://example.invalid/a.png"}}
    inspection = inspect([user([inside, linked])], "Tiny")
    assert inspection.prompt == "<s>tool:</s><s>user:</s><s>"
    assert [(segment.text, segment.tokens) for segment in inspection.segments[:4]] == [
        ("<s>tool:", 6),
        ("", 4),
        ("</s><s>user:", 7),
        ("", 1024),
    ]


@pytest.mark.parametrize("url", ["file:///a.png", "ftp://x/a.png", "data:image/png;base64,aGVsbG8=", "a.png", ""])
def test_other_schemes_and_data_are_errors(url):
    with pytest.raises(InputError, match=r"messages\[0\].content\[0\]: "):
        count([user([image_url(url)])], "Tiny")


@pytest.mark.parametrize(
    ("model", "default", "off_ending", "level", "sign"),
    [
        (GLM, "max", "<think></think>", "high", "Effort: High"),
        (NEMOTRON, "on", "<think></think>", "medium", "reasoning effort: efficient"),
        (MINIMAX, "adaptive", "</mm:think>", "on", "mode: enabled"),
        (INKLING, "high", "level: 0<|end_message|>", "low", "level: 0.2"),
        (KIMI_K3, "max", "<|open|>response<|sep|>", "low", "thinking_effort=low"),
        (KIMI_K2, "on", "<think></think>", "on", "<|im_middle|><think>"),
        (DEEPSEEK, "off", "<｜Assistant｜></think>", "max", "Beyond maximum"),
    ],
)
def test_thinking(model, default, off_ending, level, sign):
    need(model)
    body = {"messages": [user("Hi")]}
    assert inspect(body, model).thinking == default
    assert inspect(body | {"system": "S", "thinking": {"type": "disabled"}}, model).thinking == default
    for off in (
        inspect(body | {"reasoning_effort": "none"}, model),
        inspect(body | {"thinking": {"type": "disabled"}}, model),
        inspect(body | {"reasoning_effort": "high"}, model, thinking=False),
    ):
        assert off.thinking == "off" and off_ending in off.prompt
    chosen = inspect(body | {"reasoning_effort": "none"}, model, thinking=level)
    assert chosen.thinking == level and sign in chosen.prompt


def test_thinking_switches_of_an_unknown_template_are_found():
    template = "{{ messages[0].content }}{{ reasoning_effort | default('medium') if enable_thinking is not false }}"
    body = {"messages": [user("Hi")]}
    assert [through(template, body | {"reasoning_effort": effort}).thinking for effort in (None, "none", "low")] == [
        "medium",
        "off",
        "low",
    ]
    assert inspect(body, "Tiny", thinking="off").thinking is None
