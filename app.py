"""`streamlit run app.py`: the page and the counting endpoints, on one port."""

import streamlit as st

from inspector.api import preload, routes
from inspector.ui.draft_route import draft_route
from inspector.ui.main import main

app = st.App(main, routes=[*routes, draft_route()], lifespan=preload)
