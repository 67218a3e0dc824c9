"""`streamlit run app.py`: the page and the counting endpoints, on one port."""

import streamlit as st

from inspector.api.endpoints import preload, routes
from inspector.ui.components.scripts import scripts_route
from inspector.ui.main import main
from inspector.ui.visitor.draft_route import draft_route

app = st.App(main, routes=[*routes, draft_route(), scripts_route()], lifespan=preload)
