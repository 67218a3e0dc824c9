"""The tests share a tab, but no work or settings."""

import re

from playwright.sync_api import expect


def test_a_visit_gets_nothing_of_the_last_one(visit):
    tab = visit()
    tab.enter("mine")
    tab.page.get_by_label("Ids", exact=True).check()
    tab.open("Cost")
    tab.type_number("Input price, USD per million", 500)
    expect(tab.figures).to_contain_text("$0.002")
    tab = visit()
    expect(tab.editor).to_have_value(re.compile("Zermatt"))
    expect(tab.page.get_by_role("button", name="Undo")).to_be_disabled()
    expect(tab.page.get_by_label("Ids", exact=True)).not_to_be_checked()
    tab.enter("mine")
    expect(tab.figures).to_contain_text("$0.000008")
