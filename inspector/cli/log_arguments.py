"""The arguments of `token-inspector log`."""

from argparse import ArgumentParser
from pathlib import Path


def add(log: ArgumentParser, model_help: str) -> None:
    log.add_argument("paths", nargs="+", metavar="PATH", help="files or folders, gzipped or not; - for standard input")
    log.add_argument("-m", "--model", help=f"{model_help}; default: each call's own")
    log.add_argument("--compare", action="append", metavar="MODEL", help="price the same calls there too; repeat it")
    log.add_argument("--limit", type=int, metavar="N", help="list training rows over N tokens; default: the context")
    log.add_argument("--json", action="store_true", help="print everything as JSON")
    log.add_argument("--out", type=Path, metavar="FILE", help="also write a .csv, .parquet, .html or .json file")
    log.add_argument("--with-text", action="store_true", help="quote the prompts in HTML and JSON")
    log.add_argument("--jobs", type=int, metavar="N", help="processes to use; default: one a core, for a large log")
    log.add_argument("--scheduler", metavar="ADDRESS", help="count on this Dask cluster")
