"""Reading text as people save it, writing atomically, and finding the bundled files."""

import csv
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skirmish.decoding import decode
from skirmish.errors import CannotWrite, SkirmishError
from skirmish.words import printable, spreadsheet_cell

PathLike = str | os.PathLike[str]

MEGABYTE = 1024 * 1024


def bundled(folder: str) -> Path:
    """Such as `scenarios` or `assets`: inside the package when installed from a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    installed = package / "bundled" / folder
    return installed if installed.is_dir() else package.parent / folder


def in_the_download(path: Path) -> bool:
    """Whether it is in the folder that a newer download will replace. Only a download comes with an engine."""
    return bundled("machine-code").is_dir() and real_path(path).is_relative_to(real_path(sys.prefix).parent)


def cache_home() -> Path:
    import platformdirs

    return Path(
        os.environ.get("SKIRMISH_CACHE") or os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("skirmish")
    )


def read_text(path: Path, megabytes: int = 1) -> str:
    """The file's text with plain line ends, whichever common encoding it was saved in."""
    return decode(read_bytes(path, megabytes))[0]


def read_bytes(path: Path, megabytes: int = 1) -> bytes:
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on an over-long name
        raise SkirmishError("this is a folder, not a file")
    try:
        with path.open("rb") as file:
            raw = file.read(megabytes * MEGABYTE + 1)
    except (OSError, ValueError) as error:
        raise SkirmishError(f"cannot be read: {_reason(error)}") from None
    if len(raw) > megabytes * MEGABYTE:
        raise SkirmishError(f"the file is over the limit of {megabytes} MB")
    return raw


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Blame the system's errors on this file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CannotWrite(path, _reason(error)) from None
    except UnicodeEncodeError as error:
        line = error.object[error.object.rfind("\n", 0, error.start) + 1 :].partition("\n")[0]
        raise CannotWrite(path, f"a name in `{printable(line[:200])}` is not UTF-8 text; rename it") from None


def real_path(path: PathLike) -> Path:
    """As `Path.resolve`, which on Python 3.11 raises RuntimeError for a loop of links."""
    return Path(os.path.realpath(path))


def link_to(file: Path, holder: Path) -> str:
    """How the file `holder` should name `file`."""
    try:
        return Path(os.path.relpath(file, holder.parent.resolve())).as_posix()
    except ValueError:  # they are on different Windows drives
        return file.as_posix()


def _draft_of(target: Path) -> Path:
    if in_the_download(target):
        raise CannotWrite(target, "it would be lost with Skirmish's own folder; choose another, such as Documents")
    return target.with_name(f".{os.getpid()}-{target.name[-50:]}")  # a letter may take four of a name's 255 bytes


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write; it takes the place of `path` only if the block finishes."""
    with writing_to(path):
        if path.is_dir():
            raise CannotWrite(path, "it is a folder")
        if path.exists() and not path.is_file():  # a pipe or a device must be written to, not replaced
            yield path
            return
        target = real_path(path)
        if target.exists() and not os.access(target, os.W_OK):
            raise CannotWrite(path, "it is read-only")
        draft = _draft_of(target)
        try:
            draft.touch()
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(OSError):  # it is new, or its drive has no permissions
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def creating(path: Path) -> Iterator[Path]:
    """As `replacing`, but a file that is there already, or appears meanwhile, is never lost."""
    draft = _draft_of(path)
    with writing_to(path):
        try:
            draft.write_bytes(b"")
            yield draft
            try:
                os.link(draft, path)
            except FileExistsError:
                raise
            except OSError:  # some drives have no links
                path.touch(exist_ok=False)
                draft.replace(path)
        except FileExistsError:
            raise SkirmishError(f"{path} already exists; choose another name") from None
        finally:
            with suppress(OSError):
                draft.unlink()


def check_writable(path: Path) -> None:
    """Say now if `path` cannot be written later."""
    with writing_to(path):
        if path.is_dir():
            raise CannotWrite(path, "it is a folder")
        if path.is_file() or not path.exists():
            draft = _draft_of(real_path(path))  # on Windows, `tempfile` tries two billion names in a forbidden folder
            try:
                draft.touch()
            finally:
                with suppress(OSError):
                    draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_page(path: Path, template: str, **values: object) -> None:
    """Fill one of the bundled HTML templates. Every value goes in as text."""
    import jinja2

    loader = jinja2.FileSystemLoader(bundled("assets"))
    pages = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    write_text(path, printable(pages.get_template(template).render(**values)))


def write_csv(path: Path, rows: Iterable[Iterable[object]], separator: str = ",") -> None:
    """Text cells are made safe for a spreadsheet."""
    safe = [[spreadsheet_cell(printable(cell)) if isinstance(cell, str) else cell for cell in row] for row in rows]
    encoding = csv_encoding(cell for row in safe for cell in row)
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(safe)


def csv_encoding(cells: Iterable[object]) -> str:
    """Excel garbles accents unless a mark says that the file is UTF-8. Plain letters need none, which suits scripts."""
    return "utf-8" if all(str(cell).isascii() for cell in cells) else "utf-8-sig"


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
