"""Each rule of advice. On Tiny a byte is a token, so a saving can be worked out by eye."""

import json

import pytest

from inspector import advise, count, trim
from tests.samples import SEARCH, WEATHER, assistant, call, result, system, tool, user
from tests.support import image_url, picture


def answered(answer, arguments="{}"):
    return [user("Go"), assistant(None, call("1", "get_weather", arguments)), result("1", answer)]


def found(body):
    return [(item.path, item.saves, item.lossless) for item in advise(body, "Tiny")]


def test_indentation_goes_and_numbers_and_strings_stay_as_written():
    loose, tight = '{\n  "a  b": [1.10, 1E3, 12345678901234567890.0]\n}', '{"a  b":[1.10,1E3,12345678901234567890.0]}'
    assert found(answered(loose)) == [("messages[2].content", len(loose) - len(tight), True)]
    assert advise(answered(loose), "Tiny")[0].cost == pytest.approx((len(loose) - len(tight)) * 2e-6)
    assert trim(answered(loose), "Tiny").request == answered(tight)
    assert found(answered("{\n  not JSON\n}")) == []


def test_escapes_become_characters_but_for_those_that_must_not():
    kept = r"\\u00e9 \u003cs> \u0022 \u202e"
    body = answered(rf'["\u00e9\ud83e\udd9c {kept}"]')
    assert found(body) == [("messages[2].content", (6 - 2) + (12 - 4), True)]
    assert trim(body, "Tiny").request == answered(f'["é🦜 {kept}"]')


def test_nothing_is_said_of_what_the_template_removes():
    assert found(answered("ok", json.dumps({"city": "Malmö"}, indent=2))) == []


def test_schema_noise():
    kept = {"title": {"type": "string", "title": "Headline"}, "style": {"default": {"title": "Style"}}}
    noisy, clean = (tool("f", "Does", user_id={"type": "string"} | more, **kept) for more in ({"title": "User Id"}, {}))
    noisy["function"]["parameters"]["$schema"] = "x"
    body = {"messages": [user("Hi")], "tools": [noisy]}
    assert found(body) == [("tools[0]", len(', "title": "User Id", "$schema": "x"'), True)]
    assert trim(body, "Tiny").request["tools"] == [clean]


def test_the_same_content_twice():
    body = [user("x" * 300), assistant("Yes"), user("x" * 300)]
    (item,) = advise(body, "Tiny")
    assert (item.path, item.saves, item.lossless) == (
        "messages[2].content",
        300 - len(item.preview.new.encode()),
        False,
    )
    assert trim(body, "Tiny").request == body


def test_a_tool_that_was_never_called():
    body = {"messages": answered("ok"), "tools": [WEATHER, SEARCH]}
    assert found(body) == [("tools[1]", len(json.dumps(SEARCH)), False)]
    assert found(body | {"messages": [user("Go")]}) == []
    assert found(body | {"tool_choice": {"type": "function", "function": {"name": "find_trains"}}}) == []


def test_many_findings_are_ranked_and_all_listed():
    tools = [tool(f"f{n}", "x" * n) for n in range(10)]
    advice = advise({"messages": answered("ok"), "tools": tools}, "Tiny")
    savings = [item.saves for item in advice]
    assert savings == sorted(savings, reverse=True) and sum(savings) == sum(len(json.dumps(each)) for each in tools)
    assert sorted(path for item in advice for path in [item.path, *item.also]) == [f"tools[{n}]" for n in range(10)]


def test_an_old_result():
    recent = [*answered("r" * 300), assistant("Rain"), user("So?")]
    assert found(recent) == []
    assert found([*recent, assistant("Stay")]) == [
        ("messages[2].content", 300 - len("[An old result was cleared]"), False)
    ]


def test_a_long_description():
    body = {"messages": [user("Hi")], "tools": [tool("f", "Finds, e.g. cats. " + "x" * 300)]}
    assert found(body) == [("tools[0].function.description", 301, False)]


def test_an_oversized_image():
    large, small = ([user([image_url(picture(*size))])] for size in ((2048, 112), (1024, 56)))
    assert found(large) == [("messages[0].content[0]", count(large, "Tiny") - count(small, "Tiny"), False)]
    assert found(small) == []


@pytest.mark.parametrize("value", ["2026-03-14", "March 14, 2026", "09:41:07", "123e4567-e89b-12d3-a456-426614174000"])
@pytest.mark.parametrize("lead", ["Now: ", "Information: ", "Write dates like 2020-01-01.\nNow: "])
def test_a_date_or_id_puts_the_rest_at_risk(lead, value):
    (item,) = advise([system(f"{lead}{value} {'x' * 100}"), user("Hi")], "Tiny")
    at_risk = len(value) + 101 + len("user:Hi") + 4  # </s>, <s>, </s> and <s>
    assert (item.path, item.saves, item.at_risk) == ("messages[0].content", 0, at_risk)
    assert item.cost == pytest.approx(at_risk * (2 - 0.5) / 1e6)


def test_a_date_that_is_late_or_an_example_is_no_risk():
    assert found([system("x" * 100), user("It is 2026-03-14")]) == []
    assert found({"messages": [user("x" * 100)], "tools": [tool("f", "Takes `since:2024-01-01`")]}) == []
