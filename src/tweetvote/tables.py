"""A table as CSV, HTML and LaTeX. In each of them, text stays text."""

import csv
import html
import re
import textwrap
from typing import Any

import pandas as pd

_FORMULA = r"^(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"[-<]?[\d.,]+(?: \(.* to .*\))?"
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
)
_PAGE_WIDTH, _PAGE_LINES = 100, 40  # the characters and lines of a LaTeX table that fit on a page
_LONG_TEXT = 25  # characters, below which a column of text is never wrapped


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
        escaped = (_tied(html.escape(text), "&nbsp;") for text in texts)
        pairs = zip(styles, escaped, strict=True)
        return "<tr>" + "".join(f"<{tag}{style}>{text}</{tag}>" for style, text in pairs) + "</tr>"

    body = "\n".join(row("td", texts) for texts in cells.to_numpy())
    heading = (
        f'<caption style="text-align:left">{html.escape(caption)}</caption>' if caption else ""
    )
    return f"<table>{heading}\n<thead>{row('th', cells)}</thead>\n<tbody>\n{body}\n</tbody></table>"


def to_latex(cells: pd.DataFrame, caption: str) -> str:
    """`cells`, from `readable`, as LaTeX: one table, continued in others if a page is too short."""
    lengths, widths = cells.map(len), _column_widths(cells)
    kinds, headings = "", []
    for name, is_numeric in zip(cells, _is_numeric(cells), strict=True):
        side, ragged = ("r", "left") if is_numeric else ("l", "right")
        wrapped = rf">{{\ragged{ragged}\arraybackslash}}p{{{widths[name] / 2}em}}"
        kinds += wrapped if widths[name] < lengths[name].max() else side
        broken = textwrap.wrap(name, widths[name])
        stack = r"\\".join(_latex(line) + r"\strut" for line in broken)
        headings.append(rf"\shortstack[{side}]{{{stack}}}" if len(broken) > 1 else _latex(name))
    heights = (-(-lengths // widths)).max(axis=1)
    end = r" \\ \addlinespace[2pt]" if heights.max() > 1 else r" \\"
    rows = cells.map(_latex).agg(" & ".join, axis=1) + end
    pages = heights.cumsum() // (_PAGE_LINES + 1)
    title = _latex(re.sub(r"^Table [A0-9]+[.] ", "", caption))
    lines = [
        r"% Needs \usepackage{array,booktabs,adjustbox}; other scripts need XeLaTeX or LuaLaTeX."
    ]
    for page, part in rows.groupby(pages.rank(method="dense") - 1):
        again = r"\addtocounter{table}{-1}\caption[]{(Continued.)}"
        lines += [
            r"\begin{table}[tp]\centering",
            (again if page else rf"\caption{{{title}}}") + r"\smallskip\small",
            r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.9\textheight}",
            rf"\begin{{tabular}}{{{kinds}}}",
            *(r"\toprule", " & ".join(headings) + r" \\", r"\midrule", *part, r"\bottomrule"),
            r"\end{tabular}\end{adjustbox}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _column_widths(cells: pd.DataFrame) -> pd.Series:
    """Characters a column. Until a page holds them: wrap headings, then intervals, then text."""
    room, is_numeric = _PAGE_WIDTH - 2 * cells.shape[1], _is_numeric(cells)
    names, longest = cells.columns.to_series(), cells.map(len).max()
    if (widths := longest.clip(lower=names.str.len())).sum() <= room:
        return widths
    if (widths := longest.clip(lower=names.map(_longest_word))).sum() <= room:
        return widths
    least = cells.map(_longest_word).max().clip(lower=names.map(_longest_word))
    least = least.where(is_numeric, least.clip(lower=widths.clip(upper=_LONG_TEXT)))
    wanted = (widths - least).mask(is_numeric, 0)
    return least + (wanted * max(room - least.sum(), 0) // max(wanted.sum(), 1)).clip(upper=wanted)


def _longest_word(text: str) -> int:
    return max(map(len, _tied(text, "~").split()), default=1)


def _tied(text: str, space: str) -> str:
    """An interval may move to the next line, but only as a whole."""
    return re.sub(r"(?<=\d) to (?=\S+\)$)", f"{space}to{space}", text)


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
    return [cells[name].str.fullmatch(f"–|{_NUMBER}").all() for name in cells]


def _latex(text: str) -> str:
    is_number = re.fullmatch(_NUMBER, text)
    text = " ".join(text.split()).translate(_LATEX)
    return (
        _tied(text, "~").replace("-", r"\textminus{}") if is_number and "--" not in text else text
    )
