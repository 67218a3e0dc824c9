"""The token view and its breakdown."""

import json
import re
import sys

import pytest
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from inspector.vocabulary.vocabulary import Vocabulary
from tests.samples import SCRIPTS, assistant, parts, user
from tests.support import image_url, need_files, png_header

CLIPPED = "view => [...view.querySelectorAll('.row')].filter(row => row.scrollWidth > row.clientWidth).length"


@pytest.mark.parametrize("filler", [b"x", b"\n"], ids=["one line", "all lines"])
def test_only_what_is_on_screen_is_drawn(visit, filler):
    tab = visit()
    tab.upload(filler * 3_999_997 + b"END")
    expect(tab.total).to_have_text("4,000,000")
    expect(tab.page.locator(".view")).to_have_attribute("data-total", "4000000")
    tab.prompt.evaluate("view => view.scrollTop = view.scrollHeight")
    expect(tab.token(3_999_999)).to_be_in_viewport()
    expect(tab.token(3_999_999)).to_have_text("D")
    assert tab.prompt.locator(".token").count() < 6000
    for key, token in (("Home", "1"), ("End", "4,000,000"), ("ArrowRight", "4,000,000"), ("Home", "1")):
        tab.prompt.press(key)
        expect(tab.status).to_contain_text(f"token {token} of")
    tab.page.get_by_label("Find in the prompt").fill("end")
    expect(tab.prompt.locator(".found")).to_have_text([*"END"])
    expect(tab.page.locator(".find output")).to_have_text("1 of 1")


def test_hover_ids_whitespace_and_colours(visit):
    tab = visit()
    tab.enter([user([*parts("a b"), image_url(png_header(28, 56))])])
    tab.token(6).hover()
    expect(tab.status).to_have_text("token 7 of 11 id 97 from messages[0].content[0] (user) bytes 61")
    expect(tab.token(0)).to_contain_class("control")
    expect(tab.prompt).to_have_text(re.compile("a b▣ image: 1 × 2 = 2.*</s>"))
    tab.page.get_by_label("Whitespace").check()
    expect(tab.token(7)).to_have_text("·")
    tab.page.get_by_label("Ids", exact=True).check()
    expect(tab.token(6)).to_have_attribute("data-label", "97")

    def colours():
        return {tab.token(index).evaluate("token => getComputedStyle(token).backgroundColor") for index in (6, 7, 8)}

    assert len(colours()) == 3
    tab.page.get_by_label("By segment").check()
    assert len(colours()) == 1


def test_characters_stay_whole_and_invisible_ones_show(visit):
    tab = visit()
    tab.enter("é👩‍👩‍👧a\u200b\u202eb\U000e0041\nمرحبا")
    expect(tab.token(0)).to_have_attribute("data-label", "×2")
    expect(tab.token(2)).to_have_text("👩‍👩‍👧")
    expect(tab.prompt.locator(".invisible")).to_have_text(["ZWSP", "RLO", "U+E0041"])
    first, second = (tab.prompt.locator(".row").last.locator(".token").nth(n).bounding_box()["x"] for n in (0, 1))
    assert first > second


@pytest.mark.parametrize("model", ["Tiny", "BERT", "T5", "SmolLM2"])
def test_the_whole_text_is_shown_once_and_fits(visit, model):
    need_files(model)
    tab = visit(f"?model={model}")
    tab.enter(text := SCRIPTS.replace("\t", " ").replace("\n", " ") * 2)
    for _ in ("without ids", "with ids"):
        expect(tab.prompt).to_contain_text("Привет")
        assert tab.prompt.text_content().replace("▁", "") == text
        assert tab.prompt.evaluate(CLIPPED) == 0
        tab.page.get_by_label("Ids", exact=True).check()


def test_rows_and_tokens_are_linked_with_two_thousand_messages(visit):
    tab = visit()
    messages = [(user, assistant)[number % 2](f"#{number}") for number in range(2000)]
    messages[1500]["content"] = "the largest message of them all"
    tab.upload(json.dumps(messages).encode())
    rows = tab.page.locator(".entry")
    expect(rows.nth(1)).to_contain_text("#0")
    assert rows.count() < 40
    tab.page.get_by_label("Largest first").check()
    expect(rows.locator(".label").first).to_have_text("template")
    rows.nth(1).click()
    assert "".join(tab.prompt.locator(".lit").all_text_contents()) == messages[1500]["content"]
    tab.prompt.locator('.token[data-kind="assistant"]').nth(30).click()
    expect(tab.page.locator(".entry[aria-selected=true]")).to_contain_text(re.compile(r"messages\[1[45]\d[13579]\]"))
    expect(tab.page.locator(".entry[aria-selected=true]")).to_be_in_viewport()


def test_by_keyboard(visit):
    tab = visit()
    tab.enter([user("Hi")])
    for _ in range(7):
        tab.prompt.press("ArrowRight")
    expect(tab.status).to_contain_text("id 72")
    tab.prompt.press("Enter")
    expect(tab.page.locator(".entry[aria-selected=true]")).to_contain_text("messages[0]")
    tab.page.get_by_role("listbox").press("ArrowUp")
    expect(tab.page.locator(".entry[aria-selected=true]")).to_contain_text("template")


def test_a_mouse_at_rest_does_not_speak_for_the_keys(visit):
    tab = visit()
    tab.enter("x" * 5000)
    tab.token(3).hover()
    tab.prompt.evaluate("view => view.addEventListener('pointerover', () => view.dataset.passed = 'yes')")
    tab.prompt.press("End")
    expect(tab.prompt).to_have_attribute("data-passed", "yes")  # Another token has come under the mouse.
    expect(tab.status).to_contain_text("token 5,000 of")


def test_switching_a_view_never_tokenizes_again(monkeypatch):
    def script():
        import streamlit

        from inspector.ui.components import widgets
        from inspector.ui.screens import workbench

        widgets._component.cache_clear()  # Each run of an AppTest has a runtime of its own.
        from inspector.ui.visitor import choices, state

        choices.put("model", "Tiny")
        choices.put("tab", streamlit.session_state["wanted tab"])
        state.draft_of("input", "").own = '[{"role": "user", "content": "Hi"}]'
        workbench.show()

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # An AppTest leaves its script there.
    encoded, encode = [], Vocabulary.encode
    monkeypatch.setattr(Vocabulary, "encode", lambda *args: encoded.append(args) or encode(*args))
    app = AppTest.from_function(script, default_timeout=60)
    for name in ("Tokens", "Images", "Cost", "Export", "API", "Tokens"):
        app.session_state["wanted tab"] = name
        assert not app.run().exception
    assert len(encoded) == 1
