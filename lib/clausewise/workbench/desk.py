"""What a workbench and its editor share: the current version, the way back, and the files."""

import hashlib
import io
import threading
import time
import uuid
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from clausewise._utils.files import cache_dir
from clausewise._utils.outputs import checksum
from clausewise.rulebook.book import Book
from clausewise.rulebook.rule_file import read_book, write_book
from clausewise.workbench.results import AsideScore
from clausewise.workbench.versions import Version


class Edit(NamedTuple):
    """One step, with the book and the rules' numbers as they were before it."""

    description: str
    rule: int | None
    book: Book
    numbers: list[int]


class Desk:
    """The versions of one book, and the file that it came from or was last saved in."""

    def __init__(self, original: Version, opened: float, path: Path | None, digest: str) -> None:
        self.original = self.current = original
        self.edits: list[Edit] = []
        self.listeners: list[Callable[[], None]] = []
        self.n_aside = 0
        self.looks: list[tuple[Book, AsideScore]] = []  # at the texts kept aside
        self.new_numbers = count(len(original.numbers) + 1)
        self.path, self.saved, self._opened = path, original.book, opened
        self.digests = {path: digest} if path else {}  # of each file, as it was last read or written here

    @property
    def unsaved(self) -> bool:
        return self.current.book != self.saved

    @property
    def gap(self) -> int:
        """The number of terms by which the book has shrunk."""
        return max(self.original.book.n_terms - self.current.book.n_terms, 0)

    def commit(self, version: Version, description: str, rule: int | None = None) -> None:
        """Make a version the current one."""
        if version.book != self.current.book:
            self.edits.append(Edit(description, rule, self.current.book, self.current.numbers))
            self.current = version
            self.notify()

    def commit_book(self, book: Book, description: str) -> None:
        """Make a book the current one. A rule with the same label and condition keeps its number."""
        earlier = defaultdict(list)
        for number, rule in zip(self.current.numbers[::-1], self.current.book.rules[::-1], strict=True):
            earlier[rule.label, str(rule.when)].append(number)
        own = (earlier[rule.label, str(rule.when)] for rule in book.rules)
        numbers = [each.pop() if each else next(self.new_numbers) for each in own]
        self.commit(self.current.moved(book, numbers), description)

    def undo(self) -> Edit:
        """Take back the last edit."""
        if not self.edits:
            raise ValueError("There is nothing to undo.")
        edit = self.edits.pop()
        self.current = self.current.moved(edit.book, edit.numbers)
        self.notify()
        return edit

    def notify(self) -> None:
        for listener in self.listeners:
            listener()

    def _check(self, path: Path, book: Book) -> None:
        """Refuse a file that holds anything that saving this book would lose."""
        if not path.is_file() or self.digests.get(path) == checksum(path):
            return
        if path not in self.digests:
            try:
                with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
                    theirs = read_book(file, path.name)
            except ValueError:
                theirs = None
            if theirs is None or _undated(theirs) not in (_undated(self.original.book), _undated(book)):
                raise FileExistsError(
                    f"{path.name} was not replaced: it does not hold the book that this workbench "
                    "began with. Your edits are still here. Save them under another name."
                )
            only_the_book = path.suffix.lower() == ".xlsx" or path.read_bytes() == as_yaml(theirs)
            if only_the_book or path.stat().st_mtime < self._opened:
                return
        raise FileExistsError(
            f"{path.name} was not replaced: it has changed since the workbench was opened or last saved. "
            "Your edits are still here. Save them under another name."
        )

    def save(self, path: Path, book: Book, description: str) -> None:
        """Write a book, and make it the current one."""
        self._check(path, book)
        write_book(book, path)
        self.digests[path], self.path, self.saved = checksum(path), path, book
        self.commit(self.current.moved(book, self.current.numbers), description)
        self.notify()


class Drafts:
    """Unsaved edits, kept in the cache so that they outlive a closed page or a restarted kernel.

    A draft is named for the book that it was made from, that book's file, and the editor that wrote it.
    """

    def __init__(self, desk: Desk) -> None:
        self._desk, self._editor, self._lock = desk, uuid.uuid4().hex[:8], threading.Lock()
        self._saved, self._digest = desk.saved, _digest(as_yaml(desk.saved))
        self._file: Path | None = None

    def _names(self) -> tuple[str, str]:
        if self._saved is not self._desk.saved:
            self._saved, self._digest = self._desk.saved, _digest(as_yaml(self._desk.saved))
        return self._digest, _digest(bytes(self._desk.path)) if self._desk.path else self._editor

    def keep(self) -> None:
        """Bring this editor's draft up to date."""
        with self._lock:
            file = cache_dir("drafts") / "{}-{}-{}.yaml".format(*self._names(), self._editor)
            earlier, self._file = self._file, file if self._desk.unsaved else None
            if self._file:
                write_book(self._desk.current.book, self._file)
            if earlier and earlier != self._file:
                earlier.unlink(missing_ok=True)

    def others(self) -> list[Path]:
        """List the drafts of this book, or of its file, that differ from the current book, latest first."""
        (book, file), folder = self._names(), cache_dir("drafts")
        found = {*folder.glob(f"{book}-*.yaml"), *folder.glob(f"*-{file}-*.yaml")}
        current = as_yaml(self._desk.current.book) if found else b""
        return sorted((x for x in found if x.read_bytes() != current), key=lambda x: -x.stat().st_mtime)

    def offer(self) -> str | None:
        """Describe the latest of those."""
        for path in self.others():
            when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(path.stat().st_mtime))
            caution = " The file has changed since: restoring them undoes that change."
            return (
                f"Edits made on {when} were not saved.{'' if path.name.startswith(self._digest) else caution}"
            )
        return None

    def take(self, restore: bool) -> None:
        """Restore the latest of those, as one edit, or discard it."""
        for path in self.others()[:1]:
            if restore:
                with path.open("rb") as file:
                    self._desk.commit_book(read_book(file, path.name), "Restored the unsaved edits")
                self.keep()
            if path != self._file:
                path.unlink()


def as_yaml(book: Book) -> bytes:
    """Return a book as its file would hold it."""
    file = io.BytesIO()
    write_book(book, file)
    return file.getvalue()


def _undated(book: Book) -> bytes:
    return as_yaml(replace(book, approved=book.approved and book.approved._replace(date="2000-01-01")))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
