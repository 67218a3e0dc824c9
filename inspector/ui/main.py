"""The frame around every page."""

import streamlit as st

from inspector.core.errors import InspectorError
from inspector.ui.components import markup, widgets
from inspector.ui.components.scripts import WEB
from inspector.ui.screens import compare, learn, trim, workbench
from inspector.ui.visitor.drafts import drafts


def main() -> None:
    st.set_page_config(page_title="Token Inspector", page_icon=str(WEB / "icon.svg"), layout="wide")
    st.logo(str(WEB / "logo.svg"))
    st.html(WEB / "page.css")
    pages = [
        st.Page(workbench.show, title="Inspect", url_path="inspect", default=True),
        st.Page(compare.show, title="Compare", url_path="compare"),
        st.Page(trim.show, title="Trim", url_path="trim"),
        st.Page(learn.show, title="Learn", url_path="learn"),
    ]
    page = st.navigation(pages, position="top")
    # Taken first: an edit that arrives during this run gets a run of its own.
    revisions = {key: draft.revision for key, draft in drafts().items()}
    with st.container():
        try:
            page.run()
        except InspectorError as error:
            markup.error(error)
    widgets.settled(revisions)
