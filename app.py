"""`streamlit run app.py`: the page and the counting endpoints, on one port."""

import streamlit as st
from starlette.middleware import Middleware

from inspector.api.endpoints import preload
from inspector.core.memory import collect_less_often
from inspector.ui.components.scripts import scripts_route
from inspector.ui.main import main
from inspector.ui.visitor.door import Door
from inspector.ui.visitor.routes import work_route

collect_less_often()
app = st.App(main, routes=[work_route(), scripts_route()], middleware=[Middleware(Door)], lifespan=preload)
