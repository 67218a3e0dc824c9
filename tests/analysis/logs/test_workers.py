"""Other processes, and a real Dask cluster on loopback, give the report that this process does."""

import os
import random
import signal
import sys
import textwrap

import pytest

from inspector import InspectorError, report
from inspector.analysis.logs import batches, export
from tests.analysis.logs.support import lines
from tests.analysis.logs.test_short_cuts import bodies
from tests.analysis.logs.test_transcripts import CLAUDE
from tests.support import python


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ITEMS", 5)
    (tmp_path / "requests.jsonl").write_text(lines(bodies(random.Random(0), 4)) + "{broken\n")
    (tmp_path / "transcript.jsonl").write_text(lines(CLAUDE))
    return tmp_path


def test_processes_need_no_guard_in_the_callers_script(folder):
    code = f"""
        import os, inspector
        from inspector.analysis.logs.export import to_json
        before = dict(os.environ)
        one, two = (to_json(inspector.report({str(folder)!r}, "Tiny", jobs=jobs)) for jobs in (1, 2))
        print(one == two, os.environ == before)
    """
    (script := folder / "script.py").write_text(textwrap.dedent(code))
    assert python(f"import runpy; runpy.run_path({str(script)!r}, run_name='__main__')") == "True True"


def test_a_cluster_gives_the_local_report_even_if_a_worker_is_killed(folder):
    distributed = pytest.importorskip("distributed")
    local = export.to_json(report(folder, "Tiny"))
    private = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
    }
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **private) as cluster:
        pids = [nanny.pid for nanny in cluster.workers.values()]

        def kill_one(share, calls):
            if calls > 10 and len(pids) == 2:
                os.kill(pids.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

        for progress in (None, kill_one):
            assert (
                export.to_json(report(folder, "Tiny", scheduler=cluster.scheduler_address, progress=progress)) == local
            )
        assert len(pids) == 1
        with pytest.raises(InspectorError, match="Missing is unavailable"):
            report(folder, "Missing", scheduler=cluster.scheduler_address)


def test_without_dask_the_error_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InspectorError, match=r"token-inspector\[dask\]"):
        report(folder, scheduler="tcp://127.0.0.1:1")
