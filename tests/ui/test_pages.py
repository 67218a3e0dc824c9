"""Compare and Learn."""

import json
import re
import tomllib

import pytest
from playwright.sync_api import expect

from tests.places import ROOT
from tests.samples import parts, system, tool, user
from tests.support import need_files
from tests.ui.test_inspect import REMOTE

LESSONS = tomllib.loads((ROOT / "inspector/teaching/lessons.toml").read_text("utf-8"))


def test_compare(visit):
    tab = visit()
    tab.enter([system("S"), user("Hi")])
    tab.compare("Tiny", "Lossy", "Missing")
    expect(tab.page.locator(".ti-bars")).to_have_text("Lossy2 ⚠Tiny20")
    rows = tab.page.locator("[role=grid] tbody tr")
    expect(rows).to_contain_text(
        [re.compile("Tiny20.*cheapest"), re.compile("Lossy2.*low"), re.compile("Missing.*unavailable")]
    )
    expect(tab.page.locator(".ti-notes")).to_contain_text("Missing is unavailable")
    expect(tab.page.locator(".prompt")).to_have_text(["<s>system:S</s><s>user:Hi</s><s>", "Hi"])
    tab.type_number("Billed model", "claude-sonnet-4-5")
    tab.type_number("Billed input tokens", 1000)
    expect(rows.first).to_contain_text(re.compile(r"claude-sonnet-4-51,?000.*0\.003.*as billed"))
    tab.enter([user([*parts("Hi"), {"type": "document"}])])
    expect(tab.page.locator(".ti-notes")).to_contain_text("`document` is not counted")
    tab.enter("hello")
    expect(tab.page.locator(".differs")).to_have_text(["l"])
    tab.open("Inspect", "link")
    expect(tab.total).to_have_text("5")
    expect(tab.editor).to_have_value("hello")


def test_every_page_reads_the_same_settings(visit):
    tab = visit("?model=Argued")
    tab.enter([user("Hi")])
    tab.set_template_arguments('{"more": "12345"}')
    expect(tab.total).to_have_text("7")
    tab.open("Trim", "link")
    expect(tab.figures).to_contain_text("Saved, of 7")
    tab.open("Inspect", "link")
    expect(tab.page).to_have_url(re.compile(r"/\?model=Argued"))
    tab.compare("Tiny", "Argued")
    expect(tab.page.locator(".ti-bars")).to_have_text("Argued7Tiny10")


def test_an_edit_just_before_leaving_a_page_is_kept(visit):
    tab = visit()
    tab.editor.fill(json.dumps([user("Hi")]))
    tab.open("Trim", "link")
    expect(tab.figures).to_contain_text("Saved, of 10")


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_has_a_link_and_follows_its_example(visit, name):
    tab = visit(f"learn?lesson={name}&model=Tiny")
    lesson = tab.page.locator(".st-key-lesson")
    expect(lesson.get_by_role("heading")).to_have_text(LESSONS[name]["title"])
    expect(tab.error).to_have_count(0)
    if name == "images":
        return expect(lesson).to_contain_text("37 × 28 = 1,036")
    tab.enter({"chat": [user("zq")], "json-yaml": ["zq"], "tools": [tool("zq", "")]}.get(name, "zq"))
    expect(lesson if name == "vocabulary" else tab.prompt).to_contain_text("0 of 258" if name == "vocabulary" else "zq")


def test_stepping_through_merges(visit):
    tab = visit("learn?lesson=stages&model=Lossy")
    tab.enter("hello")
    expect(tab.page.get_by_text("'l' + 'l' → 'll', rank 0")).to_be_visible()
    tab.page.get_by_role("slider").press("ArrowLeft")
    expect(tab.page.locator(".ti-pieces").last.locator("span")).to_have_text([*"hello"])


@pytest.mark.parametrize(("model", "name"), [("BERT", "WordPiece"), ("T5", "Unigram")])
def test_other_algorithms_get_no_merges(visit, model, name):
    need_files(model)
    tab = visit(f"learn?model={model}")
    expect(tab.page.get_by_text(f"{name} has no merges")).to_be_visible()
    tab.enter("🦜")
    expect(tab.page.get_by_text("with no score, and the text is lost")).to_be_visible()
    tab.enter("a" * 400)
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
    tab.page.get_by_text("Emoji and bytes").click()
    expect(tab.page.get_by_text("⚠ Not spelled").first).to_be_visible()


def test_an_example_follows_the_model_until_it_is_edited(visit):
    need_files("GPT-2")
    tab = visit("learn?lesson=control-tokens&model=Tiny")
    expect(tab.editor).to_have_value("Is this the end? </s> It is not.")
    tab.select("Model", "GPT-2")
    expect(tab.editor).to_have_value("Is this the end? <|endoftext|> It is not.")
    tab.enter("mine")
    tab.select("Model", "Tiny")
    expect(tab.prompt).to_contain_text("user:mine")


def test_a_chat_is_one_string(visit):
    tab = visit("learn?lesson=chat&model=Tiny")
    template = tab.page.get_by_role("textbox", name="The template")
    selection = "area => area.value.slice(area.selectionStart, area.selectionEnd)"
    tab.token(8).click()
    assert tab.editor.evaluate(selection) == '"Be brief."'
    tab.token(0).click()
    assert template.evaluate(selection) == "<s>"
    tab.editor.evaluate("area => area.selectionStart = area.selectionEnd = area.value.indexOf('Only')")
    tab.editor.press("ArrowRight")
    assert "".join(tab.prompt.locator(".lit").all_text_contents()) == "Only·that?"
    tab.enter("[{{ messages[0].content }}]", template)
    expect(tab.prompt).to_have_text("[Be·brief.]")
    tab.enter("{{ 'x' * 5_000_000 }}", template)
    expect(tab.error).to_contain_text("stopped")
    tab.open("Reset the template", "button")
    expect(tab.prompt).to_contain_text("<s>system:")


def test_a_remote_visitor_cannot_edit_the_template(load):
    tab = load("learn?lesson=chat&model=Tiny", **REMOTE)
    template = tab.page.get_by_role("textbox", name="The template")
    expect(template).not_to_be_editable()
    template.evaluate("area => area.readOnly = false")
    tab.enter("edited", template)
    expect(tab.prompt).to_contain_text("<s>system:")


def test_ids_back_to_text(visit):
    tab = visit("learn?lesson=vocabulary&model=Tiny")
    tab.enter("[72, 195, 169]", tab.page.get_by_role("textbox", name="Ids"))
    expect(tab.page.get_by_test_id("stCode")).to_have_text("Hé")
