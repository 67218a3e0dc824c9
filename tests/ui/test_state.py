"""What the server lets go of when a tab closes."""

import gc
import threading
import weakref

from inspector.analysis.logs.files import LogFile
from inspector.ui.visitor import state


class Session:
    """Streamlit's is in a cycle too, and frees its uploads only when it is collected."""

    def __init__(self):
        self.itself = self


def test_a_closed_tabs_uploads_go_without_waiting_for_the_collector(request):
    gc.disable()
    request.addfinalizer(gc.enable)
    weakref.finalize(Session(), (collected := threading.Event()).set)
    gone = state.Visitor(has_given_files=True, uploaded_logs=[LogFile("log", b"{}")], pasted_log="{}")
    state._forget(gone)
    assert not gone.uploaded_logs and gone.pasted_log is None
    assert collected.wait(30)
