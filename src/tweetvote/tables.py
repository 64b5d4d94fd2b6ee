"""A table as CSV, HTML and LaTeX. In each of them, text stays text."""

import csv
import html
import re
from typing import Any

import pandas as pd

_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
)
_LONG_TEXT = 30  # characters from which a column wraps


def flat(table: pd.DataFrame) -> pd.DataFrame:
    """A named index as ordinary columns; any other index dropped."""
    return table.reset_index(drop=not any(table.index.names)).rename_axis(columns=None)


def to_csv(table: pd.DataFrame) -> str:
    """CSV with an apostrophe before any text that a spreadsheet would run as a formula."""
    safe = flat(table).apply(_defused)
    safe.columns = _defused(safe.columns.to_series().astype("str"))
    for name in safe.select_dtypes("float"):
        safe[name] = [float(f"{number:.6g}") if number % 1 else number for number in safe[name]]
    # An unquoted carriage return would split its row.
    has_return = any(safe[name].str.contains("\r").any() for name in safe.select_dtypes("str"))
    quoting = csv.QUOTE_NONNUMERIC if has_return else csv.QUOTE_MINIMAL
    return safe.to_csv(index=False, lineterminator="\n", quoting=quoting)


def readable(table: pd.DataFrame, columns: list[str] | None = None) -> pd.DataFrame:
    """Those of `columns` that the table has, as text, each with its `_low` to `_high` interval."""
    table = flat(table).rename(columns=str)
    bounds = [f"{name}_{end}" for name in table for end in ("low", "high")]
    cells = {}
    for name in columns or table.columns.difference(bounds, sort=False):
        if name in table:
            text = _formatted(table[name], table[name])
            if f"{name}_low" in table:
                low, high = (table[f"{name}_{end}"] for end in ("low", "high"))
                interval = _formatted(low, table[name]) + " to " + _formatted(high, table[name])
                text = text.where(low.isna(), text + " (" + interval + ")")
            cells[re.sub("^paper ", "paper's ", name.replace("_", " "))] = text
    return pd.DataFrame(cells)


def to_html(cells: pd.DataFrame, caption: str) -> str:
    """`cells`, from `readable`, as an HTML table."""
    styles = [f' style="text-align:{"right" if n else "left"}"' for n in _is_numeric(cells)]

    def row(tag: str, texts: Any) -> str:
        pairs = zip(styles, map(html.escape, texts), strict=True)
        return "<tr>" + "".join(f"<{tag}{style}>{text}</{tag}>" for style, text in pairs) + "</tr>"

    body = "\n".join(row("td", texts) for texts in cells.to_numpy())
    heading = (
        f'<caption style="text-align:left">{html.escape(caption)}</caption>' if caption else ""
    )
    return f"<table>{heading}\n<thead>{row('th', cells)}</thead>\n<tbody>\n{body}\n</tbody></table>"


def to_latex(cells: pd.DataFrame, caption: str) -> str:
    """`cells`, from `readable`, as a LaTeX table for the booktabs and adjustbox packages."""
    kinds = [
        "r" if numeric else "p{7cm}" if cells[name].str.len().max() > _LONG_TEXT else "l"
        for name, numeric in zip(cells, _is_numeric(cells), strict=True)
    ]
    header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [cells, *cells.to_numpy()])
    lines = [
        r"% Needs \usepackage{booktabs,adjustbox}, and XeLaTeX or LuaLaTeX for other scripts.",
        r"\begin{table}\centering",
        rf"\caption{{{_latex(re.sub(r'^Table [A0-9]+[.] ', '', caption))}}}",
        rf"\begin{{adjustbox}}{{max width=\linewidth}}\begin{{tabular}}{{{''.join(kinds)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}\end{adjustbox}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _defused(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "O":
        return column
    text = column.astype("str")
    return text.mask(text.str.contains(_FORMULA), "'" + text)


def _formatted(column: pd.Series, like: pd.Series) -> pd.Series:
    """`column` as text, with as many decimals as suit the column `like`."""
    values = column.dropna().infer_objects()
    if values.dtype.kind == "b":
        text = values.map({True: "yes", False: "no"})
    elif column.name in ("mid_p", "p_value"):
        text = values.map(lambda p: f"{p:.3f}" if p >= 0.001 else "<0.001")
    elif values.dtype.kind in "iuf":
        largest, is_whole = like.abs().max(), values.dtype.kind != "f"
        digits = 0 if is_whole or largest >= 1000 else 1 if largest >= 10 else 3
        separator = "" if column.name == "year" else ","
        text = values.map(lambda number: f"{number:z{separator}.{digits}f}")
    else:
        text = values
    return text.astype("str").reindex(column.index).fillna("–")


def _is_numeric(cells: pd.DataFrame) -> list[bool]:
    return [cells[name].str.fullmatch(r"–|[-<\d.,]+( \(.* to .*\))?").all() for name in cells]


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
