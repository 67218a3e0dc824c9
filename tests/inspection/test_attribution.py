"""What text each segment holds, on the hard cases."""

import pytest

from inspector import count, inspect
from inspector.formats.jinja import shaper
from tests.samples import CONVERSATIONS, SEARCH, WEATHER, assistant, call, result, system, user
from tests.support import GLM, HOSTED, INKLING, NEMOTRON, assert_adds_up, need, noted, texts, through

CONTENT = "messages[0].content"


def each(expression):
    return "{% for m in messages %}<s>{{ " + expression + " }}</s>{% endfor %}"


def test_segments_in_full():
    assert [segment[:4] for segment in inspect([user("user"), assistant("user")], "Tiny").segments] == [
        ("template", None, "<s>user:", 6),
        ("user", "messages[0].content", "user", 4),
        ("template", None, "</s><s>assistant:", 12),
        ("assistant", "messages[1].content", "user", 4),
        ("template", None, "</s>", 1),
        ("generation_prompt", None, "<s>", 1),
    ]


@pytest.mark.parametrize(
    ("expression", "content", "own"),
    [
        ("m.content | trim", "  a b \n", "a b"),
        ("m.content | tojson", 'a"\n', 'a\\"\\n'),
        ("{'role': m.role, 'text': m.content} | tojson(indent=2)", "role", "role"),
        ("m", "content", "content"),
        ("'[{}]'.format(m.content)", "a", "a"),
        ("'[%s|%s]' % (m.role, m.content)", "a", "a"),
        ("'[%s]' | format(m.content)", "a", "a"),
        ("'-'.join([m.role, m.content])", "a", "a"),
        ("[m.role, m.content] | join('-')", "a", "a"),
        ("'<X>'.replace('X', m.content)", "a", "a"),
        ("('x:' ~ m.content) | upper", "aß", "ASS"),
        ("('x:' + m.content).replace('a', 'bb')", "a", "bb"),
        ("('x\n' + m.content) | indent(2)", "a", "a"),
        ("('<b>' | safe) + m.content", "<", "&lt;"),
        ("m.content | list | join", "ab", "ab"),
        ("'yes:' + m.content if m.content == 'ping' and m.content | length == 4 else 'no'", "ping", "ping"),
        ("m.content", "\ue000\0 1\0\U000f0000", "\ue000\0 1\0\U000f0000"),
    ],
)
def test_content_is_followed_through(expression, content, own):
    inspection = through(each(expression), [user(content)])
    assert (texts(inspection), inspection.notes) == ({CONTENT: own}, [])
    assert_adds_up(inspection)


def test_what_cannot_be_followed_is_untraced_not_guessed():
    inspection = through(each("'[{:>5}]'.format(m.content)"), [user("a")])
    assert [segment.text for segment in inspection.segments if segment.kind == "untraced"] == ["[    a]"]
    assert (inspection.total, texts(inspection), noted(inspection, "dropped")) == (9, {}, [])
    assert noted(inspection, "untraced") == [None, CONTENT]


def test_a_template_that_writes_nothing():
    inspection = through("{# #}", [user("a")])
    assert (inspection.total, inspection.segments, noted(inspection, "dropped")) == (0, [], [CONTENT])


def test_part_of_a_message_left_out():
    inspection = through(each("m.content.split('</think>')[-1]"), [assistant("<think>why</think>so")])
    assert texts(inspection) == {CONTENT: "so"}
    assert inspection.notes == [f"{CONTENT}: the format leaves out 18 characters of this assistant text"]


def test_part_of_a_tool_left_out():
    inspection = through(
        "{{ tools[0].function.name }}" + each("m.content"), {"messages": [user("a")], "tools": [SEARCH]}
    )
    (note,) = inspection.notes
    assert note.path == "tools[0]" and "function.description" in note and "properties.origin" in note


def test_tools_spliced_into_a_user_turn_with_one_preamble():
    template = "[INST]Tools: {{ tools | map(attribute='function') | list | tojson }} {{ messages[0].content }}[/INST]"
    found = texts(through(template, {"messages": [user("get_weather")], "tools": [WEATHER, SEARCH]}))
    assert found["tools[0]"].startswith('{"name": "get_weather"') and found["tools[0]"].endswith('["city"]}}')
    assert found["tools[1]"].startswith('{"name": "find_trains"') and found[CONTENT] == "get_weather"


def test_a_moved_message_is_noted_alone():
    template = "{% for m in messages[1:-1] + [messages[0], messages[-1]] %}{{ m.content }}|{% endfor %}"
    assert noted(through(template, [system("s"), user("a"), assistant("b"), user("c")]), "moved") == [CONTENT]


def test_a_token_across_a_cut_is_the_contents():
    segments = through("Say hel{{ messages[0].content }}ld", [user("lo wor")], GLM).segments
    assert [(segment.text, segment.tokens) for segment in segments] == [("Say hel", 1), ("lo wor", 2), ("ld", 0)]


def test_the_opener_is_not_cut_inside_a_control_token():
    template = "{{ messages[0].content }}{{ '<s>go' if add_generation_prompt else '</s>' }}"
    assert through(template, [user("a")]).segments[-1][:3] == ("generation_prompt", None, "<s>go")


@pytest.mark.parametrize("model", HOSTED)
def test_every_hosted_format_traces_each_source(model):
    need(model)
    inspection = inspect(CONVERSATIONS["parallel calls"], model, thinking="on")
    found = texts(inspection)
    for index, message in enumerate(CONVERSATIONS["parallel calls"]["messages"]):
        assert found[f"messages[{index}].content"] == message["content"]
    assert "Wetter" in found["tools[0]"] and "timetable" not in found["tools[0]"] and "timetable" in found["tools[1]"]
    assert "東京" in found["messages[2].tool_calls[0]"] and "Oslo" in found["messages[2].tool_calls[1]"]
    reasoning = "messages[2].reasoning_content"
    assert (
        ("Two look-ups" in inspection.prompt) == (reasoning in found) == (reasoning not in noted(inspection, "dropped"))
    )
    assert not noted(inspection, "control") and not noted(inspection, "untraced")


def test_paths_are_those_of_the_body_as_written():
    use = {"type": "tool_use", "id": "1", "name": "f", "input": {}}
    answer = {"type": "tool_result", "tool_use_id": "1", "content": "r"}
    body = {"system": "S", "messages": [user(""), assistant([use]), user([answer, {"type": "text", "text": "t"}])]}
    assert [segment[:3] for segment in inspect(body, "Tiny").segments if segment.path] == [
        ("system", "system", "S"),
        ("tool_call", "messages[1].content[0]", "f{}"),
        ("tool_result", "messages[2].content[0]", "r"),
        ("user", "messages[2].content[1]", "t"),
    ]


def test_bytes_that_a_vocabulary_drops_are_noted():
    need("SmolLM2")
    assert noted(inspect([user("a\x04b")], "SmolLM2"), "dropped") == [CONTENT]


def test_count_does_no_attribution(monkeypatch):
    need(NEMOTRON)
    monkeypatch.setattr("inspector.core.conversation.Conversation.traced", None)
    assert count([user("Hi")], NEMOTRON) > 0


def test_inkling_is_spared_its_quadratic_search(monkeypatch):
    """Its results are named beforehand, as its own search would name them: by the last call with that id."""
    need(INKLING)
    named, name_results = [], shaper.name_results
    monkeypatch.setattr(shaper, "name_results", lambda messages: named.append(name_results(messages)))
    turns = [
        assistant("", call("1", "old", {})),
        result("1", "a"),
        assistant("", call("1", "new", {})),
        result("2", "b"),
    ]
    prompt = inspect(turns, INKLING).prompt
    assert named and "<|message_tool|>new<|content_text|>a" in prompt and "<|message_tool|><|content_text|>b" in prompt
