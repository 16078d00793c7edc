"""Words and numbers for a page. Users' text stays text, whatever markup it looks like."""

import re
from typing import Any

import numpy as np

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_JOINER = "\u2060"  # invisible; breaks up the addresses and :codes: that escapes do not stop


def markdown(text: object) -> str:
    """For `st.markdown`, `st.error`, captions, labels and help."""
    unlinked = re.sub(r"(:(?=\S)|@|(?i:www)(?=\.))", rf"\1{_JOINER}", str(text))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", unlinked).replace("\n", " ")


def heading(title: str, facts: str) -> str:
    """Markdown for the line above a page's results."""
    return f"**{markdown(title)}** &nbsp; :gray[{markdown(facts)}]"


def number(value: Any) -> str:
    """0.01, 2,000 or 3×10⁻⁵."""
    if isinstance(value, str) or value is None:
        return value or "auto"
    if value == 0 or 1e-3 <= abs(value) < 1e6:
        return f"{value:,.12g}"
    digits, power = np.format_float_scientific(value, trim="-").split("e")
    return f"{digits}×".removeprefix("1×") + "10" + str(int(power)).translate(SUPERSCRIPTS)
