"""Many visitors at once, each with their own work."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

MODELS = ["Tiny", "Lossy"]  # On the second, "ll" is one token.


def run_page(socket):
    """What a rerun gives each of our components."""
    socket.send(BackMsg(rerun_script={}).SerializeToString())
    drawn = {}
    while not (message := ForwardMsg.FromString(socket.recv(120))).HasField("script_finished"):
        component = message.delta.new_element.bidi_component
        drawn[component.component_name.removeprefix("inspector.")] = component
    return drawn


def work_of(number):
    return MODELS[number % 2], f"tab {number:02} " + "ll" * number, str(7 + number * (2 - number % 2))


def test_twenty_tabs_and_sixteen_clients_at_once(visit, load, site):
    """Two tabs are Chromium's. The others send the server what a tab does, so they can all type at the same moment."""
    in_chromium = {18: visit(f"?model={work_of(18)[0]}"), 19: load(f"?model={work_of(19)[0]}")}

    def tab(number):
        model, text, total = work_of(number)
        with connect(f"ws://localhost:{site.port}/_stcore/stream", origin=site.url, open_timeout=120) as socket:
            own = {"X-Visitor": json.loads(run_page(socket)["keeper"].json)[0]["token"]}
            http.post("/_inspector/greeting", json={"settings": {}, "address": {"model": model}}, headers=own)
            run_page(socket)
            edit = {"X-Draft": "input", "X-Revision": "1", "X-Head": "0", "X-Tail": "0"}
            assert http.post("/_inspector/edit", content=text, headers=own | edit).content.endswith(text.encode())
            drawn = run_page(socket)
        assert json.loads(drawn["figures"].json)[0]["figures"][0] == ["Tokens", total]
        assert drawn["token_view"].bytes.endswith(text.encode())

    def client(number):
        for length in range(number, number + 25):
            reply = http.post("/v1/tokenize", json={"model": MODELS[number % 2], "text": "ll" * length})
            assert reply.json()["tokens"] == length * (2 - number % 2)

    with httpx.Client(base_url=site.url, timeout=120) as http, ThreadPoolExecutor(34) as pool:
        others = [pool.submit(tab, number) for number in range(18)]
        others += [pool.submit(client, number) for number in range(16)]
        for number, real in in_chromium.items():
            real.editor.fill(work_of(number)[1])
        for other in others:
            other.result()
    for number, real in in_chromium.items():
        _, text, total = work_of(number)
        expect(real.total).to_have_text(total)
        expect(real.prompt).to_have_text(text)
