"""The ways in which people write a number, a missing value and a date."""

import re
import unicodedata
from collections.abc import Set

COMMENT = ("#", "%", "//")
BLANK = frozenset({"", "?", "''"})
NOT_AVAILABLE = BLANK | {"na", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "(null)", "\\n", "."}
NOT_AVAILABLE |= {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NOT_AVAILABLE |= {"??", "???"}
"""Missing in a column of any kind. In lower case, like the next."""
NO_NUMBER = NOT_AVAILABLE | {"none", "nil", "missing", "unknown", "nd", "n.d.", "k.a.", "undefined"}
NO_NUMBER |= {"-", "--", "---", "–", "—", "..", "...", "…", "*", "-nan", "not available"}
"""Missing among numbers. Among words, "None" and "unknown" are values."""
REGIONS = {"EU", "AS", "AF", "SA", "OC", "EMEA", "APAC", "LATAM"}

PLAIN_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?")
NUMBER_LIKE = re.compile(
    r"['(]?[-+−]?[$€£¥]?\s?(?:[.,]?\d[\d.,'’\s]*(?<!,)(?:e[-+−]?\d+)?|inf(?:inity)?)\s?[%$€£¥]?[-)']?",
    re.IGNORECASE,
)
"""Loose: enough to tell a row of data from a row of names."""

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
DATE = re.compile(
    rf"(?:[a-z]+,? )?(?:\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}|(?:19|20)\d\d[-/][01]\d|\d\d?:\d\d"
    rf"|\d\d?\.?[- ]?{_MONTH}(?:[- ,]*\d{{2,4}})?|{_MONTH}[- ]\d+(?:,? \d{{4}})?)"
    r"(?:[ t:,][-+:.\d apmzutcg]*)?",
    re.IGNORECASE,
)

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00\u200b\ufeff]")


def tidied(text: str) -> str:
    """Without padding, invisible characters or decomposed accents."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def is_missing(cell: str) -> bool:
    return cell.lower() in NO_NUMBER


def is_number(cell: str) -> bool:
    return NUMBER_LIKE.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def missing_among(spellings: dict[str, int]) -> Set[str]:
    """The company that a spelling keeps decides whether it means "missing"."""
    values = {spelling for spelling in spellings if spelling.lower() not in NO_NUMBER}
    if len(values) > 1 and not any(map(is_word, values)):
        return NO_NUMBER - {"none"}
    missing = set(NOT_AVAILABLE) | ({"-"} if len(values) > 1 and "+" not in values else set())
    codes = all(re.fullmatch("[A-Z]{2,5}", value) for value in values)
    if codes and (values & REGIONS or sum(len(value) == 2 for value in values) > 10):
        missing.remove("na")  # North America or Namibia
    words = [s for s in spellings if s.isalpha() and s.lower() in missing]
    named = len(words) == 1 and spellings[words[0]] > 1 and _style(words[0]) in map(_style, values)
    if named and "" in spellings:  # where blanks are left empty, null among names is a name
        missing.remove(words[0].lower())
    return missing


def _style(word: str) -> tuple[bool, bool, int]:
    return word.islower(), word.istitle(), len(word) if word.isupper() else 0
