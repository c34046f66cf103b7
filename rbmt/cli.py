"""The ``rbmt`` command: arguments in, text out."""

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from rbmt.translation.errors import MAX_SENTENCE_CHARACTERS, InputError

if TYPE_CHECKING:
    from rbmt.translation.phrasebook import Phrasebook
    from rbmt.translation.translator import Translator

NOTES_SHOWN = 5
BOOK_EXTRA = 'run pip install ".[book]" in a clone of the repository'

app = typer.Typer(add_completion=False, rich_markup_mode=None)


class Preset(StrEnum):
    lexical = "lexical"
    neural = "neural"
    thesis = "thesis"


class Profile(StrEnum):
    quick = "quick"
    full = "full"


def _option(*names: str, metavar: str, help: str) -> Any:
    return Option(*names, metavar=metavar, help=help, show_default=False)


FORMATS = "A CSV, TSV, XLSX, TMX, PO or XLIFF file"
BookFile = Annotated[Path, Argument(help=f"{FORMATS}.")]
BookOption = Annotated[
    Path | None,
    _option("-p", "--phrasebook", metavar="FILE", help=f"{FORMATS}. Default: hotel."),
]
ModelOption = Annotated[
    Path | None, _option("-m", "--model", metavar="FILE", help="From rbmt train.")
]
PresetOption = Annotated[Preset | None, Option(help="Default: lexical.")]
Precision = Annotated[
    float | None,
    _option(metavar="SHARE", help="Share of answers to get right. Default: 0.95."),
]
Encoder = Annotated[
    str | None, _option(metavar="NAME", help="The neural model's hub name or folder.")
]
Language = Annotated[str | None, _option(metavar="CODE", help="Such as en or pt-BR.")]
Encoding = Annotated[
    str | None, _option(metavar="NAME", help="If not Unicode: cp1252, for instance.")
]
Json = Annotated[bool, Option("--json", help="Write JSON.")]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"rbmt {version('rbmt')}")
        raise typer.Exit


@app.callback()
def rbmt(
    _: Annotated[
        bool, Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Translate by finding the approved sentence, and rerun the thesis behind it."""


@app.command()
def translate(
    text: Annotated[
        list[str] | None, Argument(help="Sentences, each in quotes. Default: stdin.")
    ] = None,
    phrasebook: BookOption = None,
    model: ModelOption = None,
    preset: PresetOption = None,
    precision: Precision = None,
    top: Annotated[int | None, Option(min=1, help="Show this many candidates.")] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show how the query differs from its match.")
    ] = False,
    as_json: Json = False,
    source_lang: Language = None,
    target_lang: Language = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
) -> None:
    """Translate each sentence to one line, empty for no match."""
    reading = source_lang, target_lang, encoding
    if any(reading) and not phrasebook:
        raise InputError("--source-lang, --target-lang and --encoding go with -p")
    translator = _translator(phrasebook, model, preset, precision, encoder, reading)
    for number, query in enumerate(text or _input_lines(), 1):
        place = f"{'sentence' if text else 'line'} {number}"
        try:
            query = query.encode(errors="surrogateescape").decode()
        except UnicodeError:
            raise InputError(f"input, {place}: not UTF-8 text") from None
        result = translator.translate(query, top=top or 3)
        answer = _json(result) if as_json else result.translation or ""
        print(" ".join(answer.splitlines()), flush=True)
        if result.translation is None and not as_json:
            _note(f"{place}: no match: {result.reason}")
        if top and not as_json:
            for rank, match in enumerate(result.candidates, 1):
                _note(
                    f"{rank:3}. {match.score:.3f} {match.target!r} <- {match.source!r}"
                )
        if explain:
            print(result.explain(), file=sys.stderr)


@app.command()
def train(
    phrasebook: BookFile,
    output: Annotated[
        Path, _option("-o", "--output", metavar="FILE", help="To write.")
    ],
    preset: PresetOption = None,
    precision: Precision = None,
    source_lang: Language = None,
    target_lang: Language = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
) -> None:
    """Learn a phrasebook once, and save it as one model file."""
    if not output.parent.is_dir() or output.is_dir():
        raise InputError(f"{output}: not a file in an existing folder")
    if output.exists() and phrasebook.exists() and output.samefile(phrasebook):
        raise InputError(f"{output}: the model would overwrite its own phrasebook")
    reading = source_lang, target_lang, encoding
    translator = _translator(phrasebook, None, preset, precision, encoder, reading)
    translator.save(output)
    book = translator.phrasebook
    print(f"Saved {output}: {len(book)} sources, {len(set(book.targets))} targets.")


@app.command()
def evaluate(
    testfile: Annotated[
        Path, Argument(help="Like a phrasebook; an empty target expects no match.")
    ],
    phrasebook: BookOption = None,
    model: ModelOption = None,
    preset: PresetOption = None,
    precision: Precision = None,
    as_json: Json = False,
    source_lang: Language = None,
    target_lang: Language = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
) -> None:
    """Score the translator on sentences whose translations are known."""
    from rbmt.translation import evaluation, reports

    reading = source_lang, target_lang, encoding
    queries, expected, skipped = evaluation.read_tests(testfile, *reading)
    _warn(testfile, "skipped", skipped)
    translator = _translator(phrasebook, model, preset, precision, encoder, reading)
    result = evaluation.evaluate(translator, queries, expected, progress=True)
    print(_json(result) if as_json else reports.evaluation_report(result))


@app.command()
def audit(
    phrasebook: BookFile,
    preset: PresetOption = None,
    precision: Precision = None,
    as_json: Json = False,
    source_lang: Language = None,
    target_lang: Language = None,
    encoding: Encoding = None,
    encoder: Encoder = None,
) -> None:
    """Test a phrasebook on itself, and list what to mend or add."""
    from rbmt.translation import audit, reports
    from rbmt.translation.phrasebook import Phrasebook

    book = Phrasebook.read(phrasebook, source_lang, target_lang, encoding)
    result = audit.audit(_fitted(book, preset, precision, encoder))
    print(_json(result) if as_json else reports.audit_report(result))


@app.command()
def book(
    profile: Annotated[
        Profile, Option(help="full follows the thesis's protocol.")
    ] = Profile.quick,
    only: Annotated[
        list[str] | None, _option(metavar="NOTEBOOK", help="Run just this; repeatable.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Build here.")] = Path("_build"),
    parameter: Annotated[
        list[str] | None,
        _option("--parameter", "-P", metavar="NAME=VALUE", help="Set it; repeatable."),
    ] = None,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Workers. Default: one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, _option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
) -> None:
    """Run the notebooks that are stale, and render the book."""
    try:
        from rbmt.study import runner

        try:
            print(
                runner.build(
                    out, profile.value, only or [], parameter or [], jobs, scheduler
                )
            )
        except runner.BuildError as error:
            print(error, file=sys.stderr)
            raise typer.Exit(1) from None
    except ModuleNotFoundError as error:
        raise InputError(f"the book needs {error.name}: {BOOK_EXTRA}") from None
    except ValueError as error:
        raise InputError(str(error)) from None


def _translator(
    path: Path | None,
    model: Path | None,
    preset: Preset | None,
    precision: float | None,
    encoder: str | None,
    reading: tuple[str | None, str | None, str | None],
) -> "Translator":
    from rbmt.translation.phrasebook import Phrasebook
    from rbmt.translation.translator import Translator

    if model:
        if path:
            raise InputError("give a phrasebook (-p) or a model (-m), not both")
        translator = Translator.load(model, model=encoder)
        if preset and preset != translator.preset:
            raise InputError(f"{model}: trained as {translator.preset}, not {preset}")
        if precision is not None:
            translator.precision = precision
        return translator
    book = Phrasebook.read(path, *reading) if path else Phrasebook.hotel()
    _warn(path, "skipped", book.skipped)
    _warn(path, "conflict:", [str(conflict) for conflict in book.conflicts])
    return _fitted(book, preset, precision, encoder)


def _fitted(
    book: "Phrasebook",
    preset: Preset | None,
    precision: float | None,
    encoder: str | None,
) -> "Translator":
    from rbmt.translation.translator import Translator

    translator = Translator(
        (preset or Preset.lexical).value,
        0.95 if precision is None else precision,
        model=encoder,
    )
    return translator.fit(book, progress=True)


def _input_lines() -> Iterator[str]:
    """Each line as it arrives; one far past the limit is cut short."""
    if sys.stdin is None:
        raise InputError("no sentence was given, and standard input is closed")
    if sys.stdin.isatty():
        _note("Type a sentence on each line. Ctrl-C quits.")
    limit = 2 * MAX_SENTENCE_CHARACTERS
    while line := sys.stdin.readline(limit):
        rest = line
        while rest and not rest.endswith("\n") and len(rest) == limit:
            rest = sys.stdin.readline(limit)
        yield line.rstrip("\r\n").removeprefix("\ufeff")


def _json(record: Any) -> str:
    text = json.dumps(asdict(record), ensure_ascii=False)
    return text.translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)})


def _warn(path: Path | None, what: str, items: list[str]) -> None:
    for item in items[:NOTES_SHOWN]:
        _note(f"{path}: {what} {item}")
    if len(items) > NOTES_SHOWN:
        _note(f"{path}: and {len(items) - NOTES_SHOWN} more; see rbmt audit")


def _note(message: str) -> None:
    print(" ".join(message.splitlines()), file=sys.stderr)


def main() -> None:
    """Exit with 0, 1 for a failed book or closed pipe, 2 for bad input, or 130."""
    for stream in sys.stdin, sys.stdout:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    status = 2
    try:
        command = typer.main.get_command(app)
        status = command.main(sys.argv[1:] or ["--help"], "rbmt", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except (InputError, OSError) as error:
        _note(f"rbmt: {error}")
    except typer.TyperException as error:
        _note(f"rbmt: {error.format_message()}")
    sys.exit(status)
