import json
from importlib.metadata import version

import pytest

from tests.samples import WEATHER, user
from tests.support import GLM, cli

BODY = json.dumps({"model": "tiny", "messages": [user("Hi")]})


def test_count_prints_only_the_total(tmp_path):
    (path := tmp_path / "body.json").write_text(BODY, "utf-16")
    assert cli("count", path) == (0, "10\n", "")
    assert cli("count", path, "--model", "Lossy") == (
        0,
        "2\n",
        "note: The body names tiny, but this count is on Lossy.\n",
    )
    assert cli("count", path, "--model", "Tiny", "--as", "text")[1] == f"{len(BODY)}\n"
    assert cli("count", "-", "--model", "Tiny", input=b"a\r\n") == (0, "3\n", "")


def test_a_reading_that_could_surprise_is_said(run):
    wrapped = run("count -", input=f"body = {BODY}".encode())
    assert wrapped[1] == "10\n" and wrapped[2].startswith("read as Chat Completions, in a Python assignment;")
    assert run("count - -m Tiny", input=b'{"messages": ["a"]}')[2].startswith("read as Text;")


def test_a_local_folder(own_models):
    assert cli("count", "-", "--model", own_models / "tiny", input=BODY.encode())[1] == "10\n"


def test_budget_json_and_notes(run):
    assert run("count - --max-tokens 10", input=BODY.encode())[0] == 0
    assert run("count - --max-tokens 9", input=BODY.encode())[:2] == (1, "10\n")
    body = json.dumps({"messages": [user("Hi")], "tools": [WEATHER]}).encode()
    _, out, err = run("count - --model Lossy --json", input=body)
    whole = json.loads(out)
    assert (whole["total"], whole["prompt"], whole["ids"], whole["notes"][0]["path"]) == (
        2,
        "Hi",
        [72, 105],
        "tools[0]",
    )
    assert err == "note: tools[0]: the format leaves out this tool\n"


def test_inspect_prints_a_table_with_no_escape_sequences(run):
    _, out, _ = run("inspect - --model Tiny", input=json.dumps([user("\x1b[2J\n")]).encode())
    assert out.splitlines()[2].split() == ["5", "38.5%", "user", "messages[0].content", "\\x1b[2J\\n"]
    assert "13 tokens on Tiny, under the hosted rules, cost $0.000026" in out


def test_compare_gives_a_total_or_an_error(run):
    status, out, _ = run("compare - --model Tiny --model Missing --json", input=b"abc")
    counted, failed = json.loads(out)
    assert (status, counted["model"], counted["total"], "error" in counted) == (0, "Tiny", 3, False)
    assert [*failed] == ["model", "error"]
    assert "cheapest" in run("compare - --model Tiny", input=b"abc")[1]


def test_version():
    assert cli("--version") == (0, f"token-inspector {version('token-inspector')}\n", "")


def test_models(run):
    rows = {line.split()[0]: line.split()[1] for line in run("models")[1].splitlines()}
    assert (rows["Tiny"], rows["Missing"]) == ("yes", "no") and GLM in rows


@pytest.mark.parametrize(
    ("words", "input", "message"),
    [
        (["count", "nowhere.txt", "--model", "Tiny"], b"", "Cannot read nowhere.txt"),
        (["count", "-"], b"text", "--model"),
        (["count", "-", "--model", "GLM5.2"], b"text", "Did you mean glm-5.2"),
        (["count", "-"], b'{"model": "org/repo", "text": "a"}', "must be in the catalog"),
        (["count", "-", "--model", "Tiny"], b'{"messages": [', "line 1, column 15"),
        (["count", "-", "--model", "Missing"], b"text", "unavailable"),
        (["count", "-", "--template-args", "[]"], BODY.encode(), "expected an object"),
        (["count"], b"", "FILE"),
    ],
)
def test_an_error_is_one_line(run, words, input, message):
    status, out, err = run(" ".join(words), input=input)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [(["--help"], {"numpy", "jinja2", "streamlit"}), (["count", "-"], {"streamlit", "pandas", "genai_prices"})],
)
def test_heavy_imports_are_avoided(words, unwanted):
    status, _, err = cli(*words, input=BODY.encode(), python=["-X", "importtime"])
    imported = {line.split("|")[-1].strip() for line in err.splitlines()}
    assert status == 0 and "inspector.cli.arguments" in imported and not imported & unwanted
