"""The user's work is kept."""

import json
import re

from playwright.sync_api import expect

from tests.samples import user
from tests.servers import STREAMLIT, running


def test_pages_keep_their_place_and_the_address_follows(visit):
    tab = visit()
    tab.open("Cost")
    tab.open("Learn", "link")
    heading = tab.page.locator(".st-key-lesson").get_by_role("heading")
    expect(tab.page).to_have_url(re.compile(r"learn\?lesson=stages&model=Tiny$"))
    tab.page.get_by_text("Emoji and bytes").click()
    expect(tab.page).to_have_url(re.compile(r"lesson=emoji&model=Tiny$"))
    tab.page.go_back()
    expect(heading).to_have_text("From text to tokens")
    tab.page.go_forward()
    expect(heading).to_have_text("Emoji and bytes")
    expect(tab.page.get_by_role("radio", name="Emoji and bytes")).to_be_checked()
    tab.settle()
    tab.open("Inspect", "link")
    expect(tab.page.get_by_role("tab", name="Cost")).to_have_attribute("aria-selected", "true")
    expect(tab.page).to_have_url(re.compile(r"/\?model=Tiny$"))
    tab.open("Learn", "link")
    expect(heading).to_have_text("Emoji and bytes")


def test_a_reload_keeps_everything_until_it_is_forgotten(visit):
    tab = visit()
    tab.enter(text := json.dumps([user("Hi")]))
    tab.select("Model", "Lossy")
    tab.page.get_by_label("Ids", exact=True).check()
    tab.open("Cost")
    tab.type_number("Input price, USD per million", "0,5")
    expect(tab.figures).to_contain_text("$0.000001")
    tab.editor.fill(text := text.replace("Hi", "Hi!"))  # Too late to have been sent.
    tab.reload()
    expect(tab.editor).to_have_value(text)
    expect(tab.figures).to_contain_text("Tokens3Input cost$0.0000015")
    expect(tab.page.get_by_label("Input price, USD per million")).to_have_value("0,5")
    tab.open("Tokens")
    expect(tab.page.get_by_label("Ids", exact=True)).to_be_checked()
    assert tab.page.url.endswith("/?model=Lossy")
    tab.open("More", "button")
    tab.open("Forget my work", "button")
    expect(tab.editor).to_have_value(re.compile("Zermatt"))
    assert "Hi!" not in tab.page.evaluate("JSON.stringify(sessionStorage)")


def test_work_survives_a_restart_of_the_server(load):
    with running(STREAMLIT) as server:
        tab = load(server=server)
        tab.select("Model", "Lossy")
        tab.upload(b"a" * 150_000)
        expect(tab.page.get_by_text("All 150,000 characters")).to_be_visible()
        tab.settle()
    with running(STREAMLIT, port=server.port):
        tab.open("Edit", "button")
        tab.editor.press("b")
        expect(tab.figures).to_contain_text("Tokens150,001Input cost$0.0015", timeout=90_000)


def test_the_server_forgets_a_tab_that_disconnects_and_the_tab_sends_its_work_again(visit):
    tab = visit()
    with tab.page.expect_request("**/_inspector/edit") as edit:
        tab.enter("abc")
    expect(tab.total).to_have_text("3")
    with tab.page.expect_request("**/_inspector/greeting"):
        tab.page.evaluate("socket.close()")  # afresh.js has kept it.
    assert tab.page.request.post(edit.value.url, headers=edit.value.headers).status == 404
    tab.editor.press("d")
    expect(tab.total).to_have_text("4")


def test_a_text_too_large_to_keep_is_said_and_never_becomes_the_example(visit):
    tab = visit()
    tab.upload(json.dumps([user("a" * 6_000_000)]).encode())
    expect(tab.page.get_by_text("a reload would lose it")).to_be_visible()
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.reload()
    expect(tab.error).to_contain_text("too large for this tab to keep")
    expect(tab.editor).to_have_value("")
