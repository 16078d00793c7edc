"""Datasets downloaded from OpenML on request. scikit-learn keeps them on disk afterwards."""

import socket
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError

import pandas as pd

from msgl_core.data.catalogue.entry import DOWNLOAD, Entry
from msgl_core.data.catalogue.folder import VARIABLE
from msgl_core.data.catalogue.sources import Source
from msgl_core.data.dataset import Dataset
from msgl_core.errors import InputError

PATIENCE = 8.0
"""Seconds of silence from the server after which an attempt fails. There are two attempts."""

_downloading = threading.Lock()


@dataclass(frozen=True, kw_only=True)
class OpenML(Source):
    group: str = DOWNLOAD
    query: dict[str, Any]
    """The arguments of `fetch_openml` that pick the dataset."""
    shape: list[int]
    """Rows and features, checked so that another table is never shown under this one's name."""
    columns: list[str] = field(default_factory=list)
    """Names to show instead of OpenML's V1, V2, ..."""
    classes: dict[str, str] = field(default_factory=dict)
    """Names to show instead of OpenML's labels."""

    def load(self) -> Dataset:
        found = self._fetch()
        if list(found.data.shape) != self.shape or found.target is None:
            rows, features = self.shape
            raise self._refusal(
                f"OpenML's copy of {self.name} is not the expected {rows} labelled rows "
                f"of {features} features."
            )
        table = pd.DataFrame(found.data.toarray()) if found.frame is None else found.data
        features = table.apply(_as_numbers).to_numpy(float, copy=True)
        labels, originals = pd.factorize(pd.Series(found.target).astype(object), sort=True)
        texts = [str(original).removesuffix(".0") for original in originals]
        classes = tuple(self.classes.get(text, text) for text in texts)
        columns = tuple(self.columns or found.feature_names)
        return Dataset(self.name, features, labels, columns, classes, self.about)

    def _fetch(self) -> Any:
        from sklearn.datasets import fetch_openml  # slow to import, and a menu does not need it

        try:
            with _impatiently():
                # The default parser fails on labels such as {1, 2} with pandas 3.1.
                return fetch_openml(**self.query, parser="liac-arff")
        except (OSError, HTTPException, ValueError, EOFError, UserWarning) as error:
            cause = error.__context__ if isinstance(error, UserWarning) else error
            raise self._refusal(self._why_not(cause)) from error

    def _why_not(self, error: BaseException | None) -> str:
        from sklearn.datasets._openml import OpenMLError

        status = error.code if isinstance(error, HTTPError) else None
        if isinstance(error, OpenMLError) or status == HTTPStatus.NOT_FOUND:
            query = ", ".join(f"{key} {value}" for key, value in self.query.items())
            return f"OpenML answered that it does not have {self.name} ({query})."
        advice = "Try again later" if status else "Check the internet connection and try again"
        return (
            f"{self.name} has to be downloaded from OpenML once, and that failed "
            f"({getattr(error, 'reason', error)}). {advice}."
        )

    def _refusal(self, cause: str) -> InputError:
        return InputError(
            f"{cause} To do without OpenML, get the data from {self.source}, save it as "
            f"{self.name}.csv in a folder, and set {VARIABLE} to that folder."
        )


def _as_numbers(column: pd.Series) -> pd.Series:
    """A nominal column becomes its codes. Those offered here have only two values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.where(column.notna())
    return column


@contextmanager
def _impatiently() -> Iterator[None]:
    """`fetch_openml` has no timeout, so behind a silent firewall it would hang for minutes.

    It also ignores `n_retries` for most requests. Making its warning of a retry an error leaves
    only the one repeat that it makes after any exception.
    """
    with _downloading, warnings.catch_warnings():
        warnings.filterwarnings("error", "A network error occurred")
        warnings.filterwarnings("ignore", "Invalid cache")
        previous = socket.getdefaulttimeout()
        socket.setdefaulttimeout(PATIENCE)
        try:
            yield
        finally:
            socket.setdefaulttimeout(previous)


def entries() -> list[Entry]:
    return OpenML.entries("openml")
