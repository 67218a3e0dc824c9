"""The editor: its history, its marks and its Messages view."""

import json
import re

from playwright.sync_api import expect

from tests.samples import parts, user
from tests.support import image_url, picture


def test_one_undo_history(visit):
    tab = visit()
    tab.paste("first draft")
    tab.upload(b"the file")
    expect(tab.editor).to_have_value("the file")
    for name, word in (("Plain text", "aren't"), ("A short chat", "Zermatt")):
        tab.example(name)
        expect(tab.editor).to_have_value(re.compile(word))
    for _ in range(3):
        tab.page.keyboard.press("ControlOrMeta+z")
    expect(tab.editor).to_have_value("first draft")
    expect(tab.total).to_have_text("11")
    tab.open("Redo", "button")
    expect(tab.total).to_have_text("8")


def test_line_ends_and_folds_survive_an_edit(visit):
    tab = visit()
    for give in (lambda text: tab.upload(text.encode()), tab.paste):
        tab.enter("")
        give("ab\r\n" * 200)
        expect(tab.total).to_have_text("800")
        expect(tab.editor).to_have_value("ab\n" * 200)
        tab.editor.press("x")
        expect(tab.total).to_have_text("801")
        tab.editor.press("Backspace")
        expect(tab.total).to_have_text("800")
    tab.upload(json.dumps([user([*parts("Hi"), image_url(picture(560, 560, "BMP"))])]).encode())
    expect(tab.editor).to_have_value(re.compile("‹base64, 1254.5 KB›"))
    tab.editor.evaluate("area => area.selectionStart = area.selectionEnd = area.value.indexOf('Hi')")
    tab.editor.press("x")
    expect(tab.total).to_have_text("411")


def test_an_error_is_marked_and_resets_nothing(visit):
    tab = visit()
    tab.enter(good := json.dumps([user("long " * 60), user("Hi")], indent=1))
    for label in ("Ids", "Largest first", "Kinds"):
        tab.page.get_by_label(label, exact=True).check()
    tab.enter(good.replace('"Hi"', '"Hi" ?'))
    expect(tab.page.locator(".numbers .wrong")).to_have_text("8")
    expect(tab.page.locator(".marks mark")).to_have_text("?")
    tab.open("Go to the error", "button")
    tab.page.keyboard.press("Backspace")
    for label in ("Ids", "Largest first", "Kinds"):
        expect(tab.page.get_by_label(label, exact=True)).to_be_checked()
    tab.enter(good.replace("user", "robot"))
    expect(tab.page.locator(".numbers .wrong")).to_have_text("3")


def test_the_messages_view(visit):
    tab = visit()
    tab.enter("Hi")
    tab.open("Messages", "button")
    tab.open("Make it a user's message", "button")
    tab.open("Add a message", "button")
    tab.page.keyboard.type('a\n"b')
    tab.page.get_by_label("Role of message 2").select_option("system")
    tab.open("Move message 2 up", "button")
    tab.settle()
    tab.open("Copy prompt", "button")
    assert tab.clipboard() == '<s>system:a\n"b</s><s>user:Hi</s><s>'
    tab.open("Text", "button")
    tab.enter('chat(model="Tiny", seed=7, messages=[{"role": "user", "content": "x", "name": "n"}])')
    tab.open("Messages", "button")
    tab.open("Rewrite it as JSON", "button")
    tab.page.get_by_role("textbox", name="Message 1").fill("y")
    tab.open("Text", "button")
    assert json.loads(tab.editor.input_value()) == {"model": "Tiny", "seed": 7, "messages": [user("y") | {"name": "n"}]}
