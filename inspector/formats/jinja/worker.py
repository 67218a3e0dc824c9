"""The process that renders untrusted templates. It answers pickled jobs until its input closes."""

import faulthandler
import pickle
import sys
from contextlib import suppress

from inspector.core.errors import FormatError, InspectorError, RunawayTemplateError
from inspector.core.memory import collect_less_often
from inspector.formats.jinja.render import render_here


def answer(job: bytes, max_length: int) -> str | InspectorError:
    try:
        prompt = render_here(*pickle.loads(job))
        if len(prompt) > max_length:
            return RunawayTemplateError(f"The chat template was stopped: it wrote over {max_length:,} characters")
        prompt.encode()
    except UnicodeEncodeError:
        return FormatError("The chat template wrote half a surrogate pair")
    except FormatError as error:
        return error
    return prompt


def main() -> None:
    collect_less_often()
    while True:
        job, max_length, seconds = pickle.load(sys.stdin.buffer)
        # The parent stops a runaway. This ends one whose parent has died, and needs no GIL to do it.
        faulthandler.dump_traceback_later(2 * seconds, exit=True)
        reply = answer(job, max_length)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError):
        main()
