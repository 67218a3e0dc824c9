"""The frame around every page."""

import streamlit as st

from inspector.core.errors import InspectorError
from inspector.models.catalog import known
from inspector.ui.components import markup, widgets
from inspector.ui.components.scripts import WEB
from inspector.ui.screens import compare, learn, trim, workbench
from inspector.ui.visitor import choices
from inspector.ui.visitor.state import visitor


def main() -> None:
    st.set_page_config(page_title="Token Inspector", page_icon=str(WEB / "icon.svg"), layout="wide")
    st.logo(str(WEB / "logo.svg"))
    st.html(WEB / "page.css")
    pages = [
        st.Page(workbench.show, title="Inspect", url_path="inspect", default=True),
        st.Page(compare.show, title="Compare", url_path="compare"),
        st.Page(trim.show, title="Trim", url_path="trim"),
        st.Page(_logs, title="Logs", url_path="logs"),
        st.Page(learn.show, title="Learn", url_path="learn"),
    ]
    page = st.navigation(pages, position="top")
    if wanted := st.session_state.pop("next page", None):  # A callback cannot change the page itself.
        st.switch_page(next(other for other in pages if other.title == wanted))
    widgets.keeper()
    if not visitor().is_greeted:
        return
    # Taken first: an edit that arrives during this run gets a run of its own.
    revisions = {draft.key: draft.revision for draft in [*visitor().drafts.values()]}
    if page.title != "Inspect":
        for key in revisions:
            visitor().drafts[key].preview = None
    with st.container():
        try:
            page.run()
        except InspectorError as error:
            markup.error(error)
    widgets.settled(revisions, page.title, _address(page.title), forget=bool(st.session_state.get("forget")))


def _logs() -> None:
    from inspector.ui.screens import logs  # It needs pandas, and the first page does without that.

    logs.show()


def _address(page: str) -> dict[str, str]:
    """Only names from the catalog and the lessons ever go into it."""
    address = {"lesson": learn.current()} if page == "Learn" else {}
    if entry := known(choices.get("model", "")):
        address["model"] = entry.id
    return address
