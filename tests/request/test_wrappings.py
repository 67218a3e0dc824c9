"""A request in code, a command or a log line."""

import gzip
import io
import json
import random
import shutil
import subprocess
import zipfile

import pytest

from inspector import inspect
from inspector.core.errors import InputError
from inspector.request.paste import read_paste, text_of
from tests import generate
from tests.places import SHARED
from tests.samples import WEATHER, user
from tests.support import picture, shared

TEXT = 'It\'s "é" \\ 100% 😀 a/b\n'
BODY = {"model": "m", "messages": [user(TEXT)], "stream": False}
JSON, RAW, MESSAGES = json.dumps(BODY), json.dumps(BODY, ensure_ascii=False), repr(BODY["messages"])
JS_MESSAGES = "[{ role: 'user', content: `It's \"\\u00e9\" \\\\ 100% \\u{1F600} a\\/b\n` }]"
URL = "http://localhost:8000/v1/chat/completions"


def as_chrome_copies_for_cmd(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '^"' + "".join(mark if mark.isalnum() or mark in " :,./'" else f"^{mark}" for mark in escaped) + '^"'


def ansi(escape):
    return (
        "$'"
        + "".join(chr(byte) if byte < 128 and chr(byte) not in "'\\" else escape % byte for byte in RAW.encode())
        + "'"
    )


WRAPPED = {
    "Python repr": repr(BODY),
    "Python repr, escaped": ascii(BODY),
    "JavaScript literal": f"{{ model: 'm', messages: {JS_MESSAGES}, stream: false }};",
    "comments and trailing commas": "// Saved\n" + JSON.replace("/", "\\/").replace("}]", "}, /* one */ ]")[:-1] + ",}",
    "encoded twice": json.dumps(JSON),
    "assignment": f"payload = {BODY!r}",
    "two assignments": f"model = 'm'\nmessages = {MESSAGES}",
    "Python SDK": f"""from openai import OpenAI
client = OpenAI(api_key=os.environ["KEY"])
messages = {MESSAGES}
reply = client.chat.completions.create(model="m", messages=messages, temperature=heat, extra_body={{"stream": False}})
print(reply.choices[0].message.content)""",
    "indented, with a spread": f"  rest = dict(model='m')\n  await ai.create(**rest, messages={MESSAGES})",
    "requests.post": f"requests.post({URL!r}, headers={{'Authorization': f'Bearer {{key}}'}}, json={BODY!r})",
    "json.dumps": f"body = {BODY!r}\nrequests.post(url, data=json.dumps(body))",
    "TypeScript SDK": f"const messages: Message[] = {JS_MESSAGES} as const\n"
    f"await ai.chat.completions.create({{ model: 'm', messages }})",
    "fetch": f"fetch('{URL}', {{ method: 'POST', headers, body: JSON.stringify({JSON}) }})",
    "log line": f"2027-01-02 10:00:01,123 INFO app.llm request={JSON} took=31ms",
    "bracketed log": f"[proxy] listening\n[proxy] body: {json.dumps(BODY, indent=2)}\n[proxy] 200",
    "SDK debug": f"DEBUG:openai:Request options: {{'parser': <function f.<locals>.p at 0x7f>, "
    f"'timeout': Timeout(5), 'json_data': {BODY!r}}}",
    "structured log": json.dumps({"level": "info", "request": BODY}),
    "cmd, from a browser": f'curl ^"{URL}^" ^\n  --data-raw {as_chrome_copies_for_cmd(JSON)}',
    "cmd, by hand": f"curl.exe {URL} ^\n  -d {subprocess.list2cmdline([JSON])}",
    "PowerShell curl": f"curl.exe {URL} `\n  -d '" + RAW.replace("'", "''") + "'",
    "PowerShell, backticks": f'irm {URL} -Method Post -Body "' + RAW.replace('"', '`"') + '"',
    "PowerShell here-string": f"$body = @'\n{RAW}\n'@\nInvoke-RestMethod -Uri {URL} -Body $body",
    "PowerShell hashtable": f"""$body = @{{
  model = "m"; stream = $false
  messages = @(@{{ role = 'user'; content = "It's `"é`" \\ 100% 😀 a/b`n" }})
}} | ConvertTo-Json -Depth 5
$reply = Invoke-RestMethod -Uri "{URL}" -Headers @{{ Authorization = "Bearer $env:KEY" }} -Body $body""",
    "bash bytes": f"curl {URL} --data-raw " + ansi("\\x%02x"),
    "bash octal": f"curl {URL} --data-raw " + ansi("\\%03o"),
    "bash variable": "BODY=" + ansi("\\x%02x") + f'\ncurl {URL} -d "$BODY"',
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", WRAPPED)
def test_the_request_is_found(name, line_end):
    paste = read_paste(WRAPPED[name].replace("\n", line_end))
    assert (paste.value["messages"], paste.model, paste.wire) == (BODY["messages"], "m", "chat")
    assert paste.wrappings and not paste.read().notes


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_words_are_those_of_bash():
    body = r"""$'{"messages": [{"role": "user", "content": "\303\xa9 \u0041\?\'"}]'"}" """
    printed = subprocess.check_output(["bash", "-c", f"printf %s {body}"])
    assert read_paste(f"curl x -d {body}").value == json.loads(printed)


@pytest.mark.parametrize(
    "write", [repr, ascii, lambda body: json.dumps(body)[:-1] + ",}", lambda body: f"x = {body!r}"]
)
def test_generated_bodies_survive_their_wrapping(write):
    for seed in range(60):
        body = generate.conversation(random.Random(seed))
        assert read_paste(write(body)).value == body, seed


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('client.chat.completions.create(model="m", messages=history)', "`history` on line 1"),
        ('client.messages.create(model=M,\n messages=[{"role": "user", "content": f"Hi {who}"}])', "`who` on line 2"),
        (f'messages = {MESSAGES}\nmessages.append(turn)\nclient.chat(model="m", messages=messages)', "`messages`"),
        (f"messages = {MESSAGES}\nmessages += more", "`messages`"),
        (f'client.chat(model="m", messages={MESSAGES}, **options)', "`options`"),
        (f'client.chat(model="m", messages={MESSAGES}, tools=load("t"))', "`load"),
        ("const r = await ai.chat({ model: 'm', messages: [{ role: 'user', content: `${topic}!` }] })", "`topic`"),
        (f"const messages = {JS_MESSAGES}; messages.push(x); ai.chat({{ model: 'm', messages }})", "`messages`"),
        ("""curl x -d '{"messages": [{"role": "user", "content": "'"$PROMPT"'"}]}'""", r"`\$PROMPT`"),
        ('curl x -d @- <<E\n{"messages": [{"role": "user", "content": "$(cat a)"}]}\nE', r"cat a"),
        ("irm x -Body (@{messages = @(@{role = 'user'; content = $text})} | ConvertTo-Json)", r"`\$text`"),
    ],
)
def test_a_variable_whose_value_is_needed_is_named(text, name):
    with pytest.raises(InputError, match=f"needs the value of .*{name}"):
        read_paste(text)


def test_nothing_is_run(tmp_path):
    with pytest.raises(InputError, match="nothing is run"):
        read_paste(f"{{'messages': [{{'role': 'user', 'content': open({str(tmp_path / 'made')!r}, 'w').name}}]}}")
    assert not [*tmp_path.iterdir()]


@pytest.mark.parametrize("doubling", ["v{n} = v{m} + v{m}\n", "v{n} = [v{m}, v{m}]\n"])
def test_short_code_cannot_stand_for_a_huge_request(doubling):
    lines = "v0 = 'ab'\n" + "".join(doubling.format(n=n + 1, m=n) for n in range(60))
    with pytest.raises(InputError, match="over the limit"):
        read_paste(lines + "chat(model='m', messages=[{'role': 'user', 'content': v60}])")


def test_tools_assigned_beside_the_messages_count():
    assert read_paste(f"tools = {[WEATHER]!r}\nmessages = {MESSAGES}").value == {
        "tools": [WEATHER],
        "messages": [user(TEXT)],
    }


@pytest.mark.parametrize(
    "text",
    [
        f"Why does this fail? {JSON} It worked last week.",
        f"Try this:\n\n```python\nclient.chat(model='m', messages={MESSAGES})\n```\n\nThen read the reply.",
        "".join(f"def f{n}():\n    return {n}\n" for n in range(30)) + f"EXAMPLE = {BODY!r}\n",
    ],
)
def test_a_request_inside_longer_text_is_offered(text):
    inspection = inspect(read_paste(text), "Tiny")
    assert inspection.prompt == text and "read it as a request" in inspection.notes[0]
    assert read_paste(text, "request").value["messages"] == BODY["messages"]


@pytest.mark.parametrize(
    "value",
    [
        {"text": "Swarm!", "user": "keeper"},
        {"messages": ["Saved", "Deleted"]},
        {"messages": {"hello": "Hallo"}, "locale": "de"},
        {"prompt": "Q", "completion": "A"},
        {"data": {"text": "a"}},
        {"contents": ["a.txt", "b.txt"]},
        {"name": "pkg", "tools": [{"name": "ruff"}]},
        [{"role": "admin", "name": "root"}],
        [{"text": "a"}, {"text": "b"}],
    ],
)
def test_json_that_only_shares_a_key_is_text(value):
    assert read_paste(text := json.dumps(value)).value == text


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("logs/openai-agent.har", "HAR"),
        ("logs/vcr-crusoe-glm.yaml", "VCR"),
        ("logs/langfuse-openai-agents.json", "Langfuse"),
        ("datasets/instructor-finetune.jsonl", "training file"),
        *((f"transcripts/{name}.jsonl", "transcript") for name in ("pi", "codex", "claude-code")),
    ],
)
def test_a_real_log_is_named_and_never_text(file, name):
    shared(f"samples/{file}")
    with pytest.raises(InputError, match=name):
        inspect(SHARED / "samples" / file, "Tiny")


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "<a/>")
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (picture(9, 9), r"an image \(PNG\).*data: URL"),
        (picture(9, 9, "BMP"), r"an image \(BMP\)"),
        (gzip.compress(b"a"), r"an archive \(GZ\).*Unpack"),
        (zipped("a.txt"), r"an archive \(ZIP\)"),
        (zipped("[Content_Types].xml", "_rels/.rels", "word/document.xml"), r"an office file \(DOCX\).*plain text"),
        (b"{\\rtf1\\ansi Hello}", r"an office file \(RTF\)"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_binary_file_is_refused_by_name(data, message):
    with pytest.raises(InputError, match=message):
        read_paste(text_of(data))


@pytest.mark.parametrize("text", ["BMW cars", "GIF89a is a format", "MZ", "ID3 tags", "%PDF files", "abcd\0e"])
def test_text_that_starts_like_a_binary_file_is_text(text):
    assert read_paste(text_of(text.encode())).value == text
