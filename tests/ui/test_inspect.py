"""The Inspect page: its input, its figures and its tabs."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from tests.samples import CONVERSATIONS, assistant, call, parts, tool, user
from tests.servers import STREAMLIT, running
from tests.support import DEEPSEEK, GLM, MINIMAX, expected, image_url, need_files, picture

REMOTE = {"headers": {"X-Forwarded-For": "192.0.2.1"}}


def test_a_pasted_request_shows_its_total_and_working(visit):
    need_files(GLM)
    tab = visit("")
    expect(tab.prompt).to_contain_text("get_weather")
    (ids,) = [ids for repo, title, ids in expected("chat_ids") if (repo, title) == ("zai-org/GLM-5.2", "one turn")]
    question = CONVERSATIONS["one turn"]["messages"][0]["content"]
    tab.paste(json.dumps({"messages": [user([*parts(question), image_url(picture(1024, 768))])]}))
    expect(tab.total).to_have_text(f"{len(ids) + 1036:,}")
    expect(tab.figures).to_contain_text(f"${(len(ids) + 1036) * 1.4 / 1e6:.5f}")
    expect(tab.figures).to_contain_text("Thinkingmax")
    expect(tab.prompt).to_contain_text(f"<|user|>{question}")
    expect(tab.page.locator(".entry", has_text="messages[0].content[1]")).to_contain_text("37 × 28 = 1,036")
    for part in (tab.editor, tab.total, tab.prompt):
        expect(part).to_be_in_viewport(ratio=1)
    tab.select("Thinking", "Off")
    expect(tab.prompt).to_contain_text("<think></think>")


def test_the_first_visit_falls_back_but_a_chosen_model_is_never_swapped(load, tmp_path):
    offline = {"TOKEN_INSPECTOR_MODELS": "", "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    with running(STREAMLIT, PYTHONPROFILEIMPORTTIME="1", **offline) as server:
        tab = load("", server)
        expect(tab.page.get_by_text("GLM-5.2, cannot be had here, so this is")).to_be_visible()
        expect(tab.page.locator(".ti-alert")).to_have_count(0)
        tab.enter("kept")
        tab.select("Model", "glm-5.2")
        expect(tab.error).to_contain_text("HF_HUB_OFFLINE")
        expect(tab.total).to_have_text("–")
        expect(tab.editor).to_have_value("kept")
        expect(tab.page.get_by_role("button", name="Try again")).to_be_visible()
        imported = server.log.read_text().split()
        assert "numpy" in imported and "pandas" not in imported  # It would hold up the first page.


def test_errors_and_model_changes_keep_the_input(visit):
    tab = visit()
    tab.enter(broken := '{"messages": [\n  {"role": "user" "x"}]}')
    expect(tab.error).to_contain_text("line 2, column")
    tab.select("Read as", "Read as Text")
    expect(tab.total).to_have_text(str(len(broken)))
    tab.select("Model", "Missing")
    expect(tab.error).to_contain_text("unavailable")
    expect(tab.editor).to_have_value(broken)


def test_a_bodys_own_model_selects_it_and_another_is_said(visit, own_models):
    tab = visit("?model=lossy")
    expect(tab.page.get_by_role("combobox", name="Model")).to_have_value("Lossy  ·  Your catalog")
    tab.enter({"model": "tiny", "messages": [user("Hi")]})
    expect(tab.total).to_have_text("10")
    expect(tab.page).to_have_url(re.compile(r"\?model=Tiny$"))
    tab.select("Model", "Lossy")
    expect(tab.total).to_have_text("2")
    expect(tab.page.locator(".ti-notes")).to_contain_text("names")
    expect(visit(f"?model={own_models / 'tiny'}").page.locator(".ti-info")).to_contain_text("not in the catalog")


def test_a_model_that_we_cannot_count_is_explained_and_another_is_offered(visit):
    tab = visit()
    tab.enter({"model": "claude-sonnet-4-5", "messages": [user("Hi")]})
    expect(tab.page.locator(".ti-info")).to_contain_text("Anthropic does not publish")
    expect(tab.total).to_have_text("–")
    tab.open("Count it on Tiny", "button")
    expect(tab.total).to_have_text("10")
    expect(tab.page.locator(".ti-notes")).to_contain_text("claude-sonnet-4-5")


def test_any_repo_by_its_address_and_a_mistyped_one_is_forgotten(visit):
    need_files("FacebookAI/xlm-roberta-base")
    tab = visit()
    tab.enter("Hi")
    tab.name_model("https://huggingface.co/FacebookAI/xlm-roberta-base/tree/main")
    expect(tab.total).to_have_text("1")
    tab.type_number("USD per million", "0,5")
    expect(tab.figures).to_contain_text("$0.0000005")
    tab.name_model("FacebookAI/xlm-roberta-bsae")
    expect(tab.error).to_contain_text("unavailable")
    tab.select("Model", "Tiny")
    tab.open("Learn", "link")
    expect(tab.page.get_by_role("heading", name="From text to tokens")).to_be_visible()
    tab.page.get_by_role("combobox", name="Model").fill("xlm")
    expect(tab.page.get_by_role("option", name="FacebookAI")).to_have_text([re.compile("xlm-roberta-base")])


def test_a_remote_visitor_has_only_the_catalog(load):
    tab = load(**REMOTE)
    tab.name_model("someone/something")
    expect(tab.page.get_by_text("off for remote visitors")).to_be_visible()


def test_typing_loses_no_keystroke_caret_or_undo(visit):
    tab = visit()
    tab.enter("start end")
    for _ in range(4):
        tab.editor.press("ArrowLeft")
    tab.editor.press_sequentially("-typed-slowly", delay=210)
    expect(tab.total).to_have_text("22")
    expect(tab.editor).to_have_value("start-typed-slowly end")
    assert tab.editor.evaluate("area => area.selectionStart") == 18
    for _ in range(13):
        if tab.editor.input_value() != "start end":
            tab.editor.press("ControlOrMeta+z")
    expect(tab.total).to_have_text("9")


def test_a_stale_result_is_marked(visit):
    tab = visit()
    opacity = "getComputedStyle(document.querySelector('.st-key-headline')).opacity"
    while_typing = f"area => {{ area.value = 'x'; area.dispatchEvent(new Event('input')); return {opacity} }}"
    assert float(tab.editor.evaluate(while_typing)) < 0.5
    tab.settle()
    assert (tab.total.inner_text(), tab.page.evaluate(opacity)) == ("1", "1")


def test_edits_of_any_characters_arrive_whole(visit):
    tab = visit()
    for text in ("aéb😀c", "aèb😁c", "😁", "😁😁", "", "x"):
        tab.enter(text)
        expect(tab.total).to_have_text(str(len(text.encode())))
        expect(tab.prompt).to_have_text(text)


def test_an_edit_is_kept_when_a_dropped_file_is_refused(visit):
    tab = visit()
    tab.editor.evaluate("""area => {
      area.value = "typed"
      area.dispatchEvent(new Event("input"))
      const dataTransfer = new DataTransfer()
      dataTransfer.items.add(new File([Uint8Array.of(99, 233, 32)], "latin.txt"))
      area.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }))
    }""")
    expect(tab.error).to_contain_text("latin.txt was not loaded")
    expect(tab.total).to_have_text("5")


def test_a_draft_needs_its_token(site):
    assert httpx.post(f"{site.url}/_inspector/edit", headers={"X-Visitor": "guess"}).status_code == 404


def test_uploads(visit):
    tab = visit()
    tab.enter("typed")
    tab.upload("a\r\né".encode("utf-16"))
    expect(tab.total).to_have_text("5")
    tab.upload(b"caf\xe9 au lait", "<b>*bad*.txt")
    expect(tab.error).to_contain_text("*bad*")
    tab.upload(b"x" * 3_000_000)
    expect(tab.total).to_have_text("3,000,000")
    expect(tab.page.get_by_text("All 3,000,000 characters are counted")).to_be_visible()
    assert len(tab.editor.input_value()) < 3000
    tab.open("Undo", "button")
    expect(tab.editor).to_have_value("a\né")
    tab.upload(b" " * (32 * 2**20 + 1))
    expect(tab.error).to_contain_text("32 MiB")
    tab.upload(picture(56, 56), "photo.png")
    expect(tab.total).to_have_text("12")


def test_long_pastes_do_not_swamp_the_editor(visit):
    tab = visit()
    tab.paste(text := json.dumps([user([image_url(picture(560, 560, "BMP"))])]))
    expect(tab.total).to_have_text("408")
    assert len(tab.editor.input_value()) < 200
    tab.editor.press("ControlOrMeta+a")
    tab.editor.press("ControlOrMeta+c")
    assert tab.clipboard() == text
    tab.paste("word " * 300_000)
    expect(tab.total).to_have_text("1,500,000")
    tab.settle()
    assert len(tab.editor.input_value()) < 3000


def test_images(visit):
    tab = visit()
    tab.enter([user([image_url(picture(1024, 768)), image_url("https://example.invalid/a.png")])])
    tab.open("Images")
    sent, linked, own = (tab.page.locator(".ti-image").nth(index) for index in range(3))
    for text in ("37 × 28 = 1,036", "Padded to 1,036 × 784", "Half the tokens"):
        expect(sent).to_contain_text(text)
    expect(sent.get_by_role("img", name="37 by 28 patches").locator("img")).to_be_visible()
    expect(linked).to_contain_text("flat 1,024")
    tab.type_number("Width", 29)
    expect(own).to_contain_text("2 × 28 = 56")
    tab.upload(picture(280, 28), "own.png", within="own-image")
    expect(own).to_contain_text("10 × 1 = 10")
    expect(tab.page.get_by_label("Width", exact=True)).to_be_disabled()
    expect(tab.page.get_by_label("Width", exact=True)).to_have_value("280")
    expect(tab.page.get_by_role("row", name="Gemma 3")).to_contain_text("256")


def test_cost(visit):
    tab = visit()
    tab.enter("a" * 1000)
    tab.open("Cost")
    cost = tab.page.get_by_role("tabpanel").locator(".ti-figures")
    tab.type_number("Cached share of input, %", 87.5)
    tab.type_number("Expected output tokens", 100)
    expect(cost).to_contain_text("Per request$0.00149For 1,000 requests$1.49")
    tab.type_number("Input price, USD per million", 4)
    expect(tab.figures).to_contain_text("$0.004")
    tab.open("Export")
    tab.page.get_by_text("Everything as JSON").click()
    assert json.loads(tab.download("inspection.json"))["cost"] == 0.004
    tab.select("Model", "Lossy")
    expect(tab.figures).to_contain_text("$0.00001")
    tab.select("Model", "Tiny")
    expect(tab.figures).to_contain_text("$0.004")


def test_a_bill_is_explained_under_the_makers_rules_too(visit):
    need_files(DEEPSEEK)
    tab = visit(f"?model={DEEPSEEK}")
    tab.enter(json.dumps({"messages": [user("Hi")]}) + '\n{"usage": {"prompt_tokens": 84, "completion_tokens": 1}}')
    expect(tab.total).to_have_text("5")
    tab.open("Bill")
    expect(tab.page.get_by_text("79 tokens above our count, with nothing unexplained")).to_be_visible()
    tab.select("Rules", "Maker's")
    expect(tab.total).to_have_text("84")
    tab.type_number("Billed input tokens", 1001)
    expect(tab.page.get_by_text("with +917 unexplained")).to_be_visible()


def test_a_count_worked_out_from_bills_is_marked(visit):
    need_files("gpt-4o")
    tab = visit()
    tab.enter({"model": "gpt-4o-2024-08-06", "messages": [user("Hi")]})
    expect(tab.figures).to_contain_text(re.compile(r"Tokens≈ 8.*Equal to the bill\d\d% of the time"))


def test_cost_follows_tiers_and_names_its_source(visit):
    need_files(MINIMAX)
    tab = visit(f"?model={MINIMAX}")
    tab.upload(b"a1" * 300_000)
    expect(tab.total).to_have_text("600,000")
    tab.open("Cost")
    expect(tab.page.get_by_text("Reference prices of MiniMax (genai-prices")).to_contain_text("over 512,000")


def test_exports(visit):
    tab = visit()
    tab.enter([user("=1")])
    tab.open("Copy prompt", "button")
    assert tab.clipboard() == "<s>user:=1</s><s>"
    tab.open("Copy ids", "button")
    assert json.loads(tab.clipboard()) == (ids := [256, *b"user:=1", 257, 256])
    tab.open("Export")
    expect(tab.page.get_by_role("button", name="prompt.txt")).to_be_visible()
    tab.editor.fill("just typed")
    assert tab.download("prompt.txt") == "just typed"
    tab.enter([user("=1")])
    tab.page.get_by_text("Breakdown as CSV").click()
    assert [*csv.reader(io.StringIO(tab.download("breakdown.csv")))][2][3] == "'=1"
    tab.page.get_by_text("Everything as JSON").click()
    assert json.loads(tab.download("inspection.json"))["ids"] == ids


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("shape", ["{}", '[{{"role": "user", "content": {}}}]', '{{"model": "x", "input": {}}}'])
def test_the_api_calls_run_as_shown(visit, shape):
    tab = visit()
    tab.enter(shape.format(json.dumps('It\'s $(echo "no") `x` \\ é\nJSON\n')))
    total = int(tab.total.inner_text())
    tab.open("API")
    scripts = [("sh", tab.download("count.sh"))]
    tab.page.get_by_text("Python", exact=True).click()
    for program, script in [*scripts, (sys.executable, tab.download("count.py"))]:
        reply = subprocess.run([program], input=script.encode(), capture_output=True, check=True).stdout.decode()
        assert json.loads(reply.replace("'", '"'))["tokens"] == total


def test_markup_stays_text(visit):
    tab, markup = visit(), "<img src=x onerror=alert(1)> **b** [l](http://x) :red[c]"
    tab.enter(
        {
            "messages": [user([*parts(markup), {"type": markup}]), assistant("", call("1", markup, {}))],
            "tools": [tool(markup, "")],
        }
    )
    expect(tab.page.locator(".ti-notes")).to_contain_text(markup)
    expect(tab.page.locator(".entry", has_text="messages[0]")).to_contain_text(markup)
    tab.page.get_by_label("Tools", exact=True).check()
    expect(tab.page.locator(".entry .label").first).to_have_text(markup)
    expect(tab.page.locator("img[src=x], a[href='http://x']")).to_have_count(0)
    tab.enter([{"role": markup, "content": "a"}])
    expect(tab.error).to_contain_text(markup)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_phone_width(load, scheme):
    tab = load(width=390, color_scheme=scheme)
    expect(tab.total).to_be_in_viewport()
    assert tab.total.bounding_box()["y"] < tab.editor.bounding_box()["y"] < tab.prompt.bounding_box()["y"]
    assert tab.page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
