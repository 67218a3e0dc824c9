"""The page to send to a colleague."""

import re
from html import unescape

from inspector import inspect
from inspector.inspection.html_page import to_html
from tests.samples import tool, user

MARKUP = '</pre><script>alert(1)</script><img src="x"> &amp; 🦜'


def test_the_users_text_stays_text_and_the_prompt_is_whole():
    inspection = inspect({"messages": [user(MARKUP) | {MARKUP: "x"}], "tools": [tool(MARKUP, MARKUP)]}, "Tiny")
    page = to_html(inspection)
    assert not re.search("<script|<img|<link|url\\(", page) and page.count("</pre>") == 1
    assert unescape(re.sub("<[^>]*>", "", page.partition("<pre>\n")[2])) == inspection.prompt + "\n"


def test_each_token_is_coloured():
    page = to_html(inspect("abc", "Tiny"))
    assert "<i>a</i><i>b</i><i>c</i>" in page and "<h1>3 tokens on Tiny</h1>" in page
    assert "<h1>0 tokens" in to_html(inspect("", "Tiny"))
