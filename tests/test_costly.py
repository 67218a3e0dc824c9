"""Small inputs that could cost too much get a right answer, or a refusal at a stated limit."""

import io
import json
import struct
import tracemalloc
from contextlib import contextmanager

import PIL.Image
import PIL.PngImagePlugin
import pytest
from tokenizers import Tokenizer, normalizers

from inspector import count, inspect
from inspector.core.errors import TooLargeError, UnknownModelError
from inspector.core.images import measure
from inspector.core.json_values import parse_json
from inspector.core.tracing import concat, labelled, spans_of, with_spans
from inspector.formats.jinja.habits import Habits
from inspector.formats.jinja.render import render_here
from inspector.formats.jinja.shaper import Shaper
from inspector.models.catalog import resolve
from inspector.models.loading import load
from inspector.request.paste import read_paste
from inspector.request.recognise import read
from inspector.vocabulary.normalising import normalise_in_place
from tests.samples import assistant, call, result, system, tool, user
from tests.support import picture, write_model


def referring(tools, references):
    blocks = [{"type": "tool_reference", "name": "f"}] * references
    return {"tools": tools, "messages": [assistant("", call("1", "f", {})), result("1", blocks)]}


LONG_CALL = assistant("", call("1", "f" * 200_000, {}))
TOO_LARGE = {
    "messages.21.: the results repeat over 4,000,000": [LONG_CALL, *[result("1", "")] * 30],
    "messages.20.: the results repeat over 4,000,000": [*[result("1", "")] * 30, LONG_CALL],
    "messages.1.: the results repeat over 4,000,000": referring([tool("f", "a" * 200_000)], 30),
    "1,000,000 for tool references": referring([tool(f"f{n}", "") for n in range(1000)], 1001),
    "tools.10000.: over the limit of 10,000 tools": [{"name": "f", "inputSchema": {}}] * 10_001,
    "tools.0..tools.0.: with its namespace": [{"type": "namespace", "name": "n" * 1000, "tools": [tool("f", "")]}],
    "numbers: over the limit of 1,000,000 values": {"messages": [user("a")], "numbers": [1] * 1_000_000},
}


@pytest.mark.parametrize("message", TOO_LARGE)
def test_a_request_past_a_limit_is_refused_with_its_place(message):
    with pytest.raises(TooLargeError, match=message):
        read(TOO_LARGE[message])


def test_messages_are_limited(monkeypatch):
    monkeypatch.setattr("inspector.request.sizes.MAX_MESSAGES", 2)
    assert read([user("a")] * 2)
    with pytest.raises(TooLargeError, match=r"messages\[2\]: over the limit"):
        read([user("a")] * 3)


def test_the_arguments_of_all_calls_share_one_limit(monkeypatch):
    monkeypatch.setattr("inspector.request.reader.MAX_VALUES", 10)
    with pytest.raises(TooLargeError, match=r"messages\[2\].* values"):
        read([assistant("", call("1", "f", '{"a": [1, 2, 3]}'))] * 3)


def test_json_with_too_many_values_is_not_parsed():
    dense = "[" + "[]," * 1_400_000 + "1]"
    for reader in (parse_json, read_paste):
        with pytest.raises(TooLargeError, match="2,000,000 commas and opening brackets"):
            reader(dense)
    assert parse_json(json.dumps(['"' + dense])) == ['"' + dense]


@pytest.mark.parametrize("item", ["1,", "1+", "< at 0x"])
def test_code_with_too_many_tokens_is_not_parsed(item):
    code = "{'messages': [{'role': 'user', 'content': %s}]}"
    with pytest.raises(TooLargeError, match="200,000 strings, words and signs"):
        read_paste(code % f"[{item * 100_000}]")
    assert read_paste(code % f"'''\n{item * 100_000}'''").wire == "chat"


def test_deep_values_count_as_several():
    numbers = json.dumps([1] * 130_000)
    assert read([assistant("", call("1", "f", f'{{"a": {numbers}}}'))])
    with pytest.raises(TooLargeError, match="deeply nested"):
        read([assistant("", call("1", "f", f'{{"a": {"[" * 118}{numbers}{"]" * 118}}}'))])


def test_a_slice_reads_only_the_spans_near_it():
    class Unwalkable(list):
        __iter__ = None

    text = concat(labelled("ab", (n,)) for n in range(9))
    assert spans_of(with_spans(text, Unwalkable(spans_of(text)))[3:6]) == [(0, 1, (1,)), (1, 3, (2,))]


@pytest.mark.parametrize(("filter", "holders"), [("", 1), ("| trim", 200)])
def test_many_system_texts_are_gathered_only_where_that_changes_nothing(filter, holders):
    template = (
        "{% for m in messages if m.role == 'system' %}{% for part in [m.content] if part is string %}"
        f"{{{{ part {filter} }}}}{{% else %}}{{{{ m.content | map(attribute='text') | join {filter} }}}}"
        "{% endfor %}{% endfor %}"
    )
    messages = [system(f" {n} ") for n in range(200)]
    habits = Habits(lambda variables: render_here(template, variables, False))
    shaped = Shaper(habits, frozenset()).messages(read(messages).messages)
    assert sum(bool(message["content"]) for message in shaped) == holders
    assert render_here(template, {"messages": shaped}, False) == render_here(template, {"messages": messages}, False)


@contextmanager
def memory_under(limit):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def test_one_decomposed_accent_costs_nothing_for_each_byte_around_it(tmp_path):
    tokenizer = Tokenizer.from_file(write_model(tmp_path) / "tokenizer.json")
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.save(tmp_path / "tokenizer.json")
    assert inspect("a" * 16_383 + "e\u0301b", tmp_path).boundaries.ends[-4:].tolist() == [
        16_383,
        16_386,
        16_386,
        16_387,
    ]
    engine, text = load(resolve(tmp_path)).vocabulary.engine, "a\n" * 250_000 + "e\u0301"
    with memory_under(10 * len(text)):
        assert normalise_in_place(engine, text, text.encode()).data.endswith("\né".encode())


def test_a_gif_is_measured_without_making_its_frame(monkeypatch):
    monkeypatch.setattr(PIL.Image.core, "fill", None)
    screen, disposal = b"GIF89a" + struct.pack("<HH3x", 9000, 10), b"!\xf9\x04\x09\0\0\0\0"
    header = screen + disposal + b"," + struct.pack("<4H", 0, 5, 9000, 9000) + b"\0\x02"
    assert measure(header) == (9000, 9005) and measure(screen + disposal) is None


def test_a_png_with_much_metadata():
    (metadata := PIL.PngImagePlugin.PngInfo()).add_text("workflow", "a" * 1_300_000, zip=True)
    PIL.Image.new("RGB", (56, 28)).save(file := io.BytesIO(), "PNG", pnginfo=metadata)
    assert measure(file.getvalue()) == (56, 28)
    assert measure(picture(56, 28).replace(b"IHDR\0", b"IHDR\1")) is None


@pytest.mark.parametrize(
    "name", ["a" * 9999, "a" * 9999 + "/b", "claude-" + "a" * 9999], ids=["bare", "repo", "closed"]
)
def test_a_long_name_is_not_echoed_whole(name):
    with pytest.raises(UnknownModelError) as caught:
        count("a", name)
    assert len(str(caught.value)) < 500
