"""Trim. On Tiny a token is a byte, and a turn adds its role, a colon and two control tokens."""

import json

from playwright.sync_api import expect

from tests.samples import WEATHER, assistant, call, result, system, user


def switch(tab, row):
    tab.settle()
    before = tab.total.inner_text()
    grid, checkbox = tab.page.locator(".dvn-scroller"), {"x": 37, "y": 50 + 30 * row}
    grid.hover(position=checkbox)
    tab.page.wait_for_timeout(500)  # The grid is a canvas, which takes a click only once it has drawn the hover.
    grid.click(position=checkbox)
    expect(tab.total).not_to_have_text(before)


def test_switches_last_as_long_as_their_request(visit):
    tab = visit("trim?model=Tiny")
    turns = [user("Hi"), assistant(None, call("1", "f", "{}")), result("1", "r")]
    tab.enter(body := {"stream": True, "messages": turns, "tools": [WEATHER], "tool_choice": "auto"})
    tab.type_number("Budget in tokens", 15)
    expect(tab.figures).to_contain_text("over")
    switch(tab, 0)
    switch(tab, 2)
    expect(tab.figures).to_contain_text("5 to spare")
    assert json.loads(tab.download("trimmed request")) == {"stream": True, "messages": turns[:1]}
    tab.open("Inspect", "link")
    expect(tab.figures).to_contain_text("Read as")
    tab.open("Trim", "link")
    expect(tab.figures).to_contain_text("5 to spare")  # Or the reload could still be of Inspect.
    tab.reload()
    expect(tab.total).to_have_text("10")
    tab.enter('{"messages": [')
    expect(tab.error).to_be_visible()
    tab.enter(body | {"messages": [system("S"), *turns]})
    expect(tab.total).to_have_text("20")
    tab.enter({"messages": [user("Another")], "tools": [WEATHER]})
    expect(tab.figures).to_contain_text("0Saved per request")


def test_taking_advice_and_fitting(visit):
    tab = visit("trim?model=Tiny")
    turns = [user("Hi"), assistant(None, call("1", "f", "{}")), result("1", json.dumps([1, 2, 3], indent=8))]
    tab.enter([*turns, user("So?")])
    saving = len(turns[2]["content"]) - len("[1,2,3]")
    expect(tab.page.locator(".st-key-advice")).to_contain_text(f"{saving} tokens")
    tab.page.get_by_test_id("stCheckbox").first.click()
    expect(tab.figures).to_contain_text(f"{saving}Saved per request")
    assert json.loads(tab.download("trimmed request"))[2]["content"] == "[1,2,3]"
    tab.type_number("Budget in tokens", 12)
    expect(tab.figures).to_contain_text("over")
    tab.open("Fit to budget", "button")
    expect(tab.figures).to_contain_text("1 to spare")
    assert json.loads(tab.download("trimmed request")) == [user("So?")]


def test_before_and_after(visit):
    tab = visit("trim?model=Tiny")
    tab.enter([system("a" * 992), user("Monday")])
    tab.open("Before and after")
    after = tab.page.get_by_role("textbox", name="After")
    tab.enter([system("a" * 992), user("Tuesday")], after)
    for text in ("Change in tokens+1", "Shared prefix1,007", "It breaks atmessages[1].content", "missed9"):
        expect(tab.figures).to_contain_text(text)
    expect(tab.page.locator(".st-key-result-difference").locator("del, ins")).to_have_text(["Mon", "Tues"])
    tab.open("Copy Before across", "button")
    expect(tab.figures).to_contain_text("nowhere")
