"""Times in their usual spellings, read into UTC without guessing at day and month."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import polars as pl

from tweetvote.errors import InputError

ORDERS = ("day-first", "month-first")

_TIME = pl.Datetime("us", "UTC")
_COMMON = {
    r"^\d{4}-.*[Z+]": "%Y-%m-%dT%H:%M:%S%.f%#z",
    r"^\d{4}-.*\+": "%Y-%m-%d %H:%M:%S%.f%#z",
    r"^\w{3} .*\d{4}$": "%a %b %d %H:%M:%S %z %Y",
}
_HOURS = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "est": -5, "edt": -4}
_HOURS |= {"cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_CLOCK = (
    r"t?(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?(?:\s*(?<half>[ap])\.?m\.?)?"
    r"\s*(?<zone>z\b|utc|gmt|[a-z]{2,3}t\b)?\s*(?:(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?)?"
)
_DAY_AND_MONTH = r"(?:^|\s)(\d\d?)[/.-](\d\d?)[/.-](?:\d{4}|\d\d)\b"


@dataclass
class Clock:
    """Reads the times of a set of files, learning their date order from days past the 12th."""

    timezone: str
    date_order: str | None
    day_zone: str | None = None
    """The zone of dates that come without a time of day, if not `timezone`."""
    shown: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each file, the orders that its dates prove, each with an example."""

    def __post_init__(self) -> None:
        if self.date_order not in (None, *ORDERS):
            raise InputError(
                f"`date_order` cannot be {self.date_order!r}; use day-first or month-first."
            )
        try:
            ZoneInfo(self.timezone)
            pl.Series(dtype=_TIME).dt.convert_time_zone(self.timezone)
        except (KeyError, ValueError, OSError, pl.exceptions.PolarsError):
            raise InputError(
                f"The timezone {self.timezone!r} is unknown; use a name such as Europe/London."
            ) from None

    def read(self, texts: pl.Series, file: str, last_chance: bool) -> pl.Series | None:
        """The times in UTC, or None if dates still to come may settle day and month."""
        times = pl.repeat(None, len(texts), dtype=_TIME, eager=True)
        sample = texts.drop_nulls().head(1)
        for shape, spelling in _COMMON.items():
            if sample.str.contains(shape).any():
                parsed = texts.str.to_datetime(spelling, time_unit="us", strict=False)
                times = times.fill_null(parsed)
        rest = texts.filter(times.is_null()).drop_nulls().unique().sort()
        if len(rest):
            if (order := self._order(rest, file, last_chance)) is None:
                return None
            parsed = self._parse(rest, file, order)
            times = times.fill_null(texts.replace_strict(rest, parsed, default=None))
        if len(sample) and times.is_null().all() and file not in self.shown:
            raise InputError(
                f"{file} has times such as {sample[0][:40]!r}, which cannot be read; write them as "
                "2016-11-08 14:30, or name the right column as `time` under [columns]."
            )
        self.shown.setdefault(file, {})
        plausible = times.is_between(
            datetime(1980, 1, 1, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)
        )
        return pl.select(pl.when(plausible).then(times)).to_series()

    def _order(self, texts: pl.Series, file: str, last_chance: bool) -> str | None:
        parts = texts.str.extract_groups(_DAY_AND_MONTH).struct.unnest()
        first, second = parts.cast(pl.Int8, strict=False)
        proofs = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
        for order, proof in zip(ORDERS, proofs, strict=True):
            if proof.any():
                self.shown.setdefault(file, {}).setdefault(order, texts.filter(proof)[0])
        shown = self.shown.get(file, {})
        fix = "set `date_order` in the study file, or --date-order, to day-first or month-first."
        if self.date_order:
            if shown and self.date_order not in shown:
                ((order, example),) = shown.items()
                raise InputError(
                    f"{file} has the date {example!r}, which is not {self.date_order}; "
                    f"set `date_order` to {order} or leave it out."
                )
            return self.date_order
        if len(shown) > 1:
            raise InputError(f"{file} mixes dates like {' and '.join(shown.values())}; {fix}")
        unclear = texts.filter((first != second) & (first <= 12) & (second <= 12))
        if shown or unclear.is_empty():
            return next(iter(shown), ORDERS[0])
        if not last_chance:
            return None
        elsewhere = {order for orders in self.shown.values() for order in orders}
        if len(elsewhere) != 1:
            raise InputError(
                f"{file} has dates such as {unclear[0]!r}, where either number could be the "
                f"month; {fix}"
            )
        return elsewhere.pop()

    def _parse(self, texts: pl.Series, file: str, order: str) -> pl.Series:
        texts = texts.str.to_lowercase()
        parts = texts.str.extract_groups(_CLOCK).struct.unnest()
        parts = parts.with_columns(text=texts, date=texts.str.replace(_CLOCK, " "))
        unknown = parts.filter(~pl.col("zone").is_in(list(_HOURS)), pl.col("sign").is_null())
        if len(unknown) and self.timezone == "UTC":
            raise InputError(
                f"{file} has times in {unknown['zone'][0].upper()}, which may mean several zones; "
                "set `file_timezone` in the study file to a name such as Asia/Kolkata."
            )
        parts = parts.with_columns(date=_date_words(pl.col("date")))
        number = pl.col("text").str.replace(",", ".").cast(pl.Float64, strict=False)
        wall = pl.coalesce(_date(order) + _time_of_day(), _spreadsheet_serial(number))
        parts = parts.with_columns(wall=wall)
        wall = pl.col("wall")
        are_days = parts.select((wall == wall.dt.truncate("1d")).all()).item()
        zone = (are_days and self.day_zone) or self.timezone
        # An hour that the clocks repeat is taken as the first, one that they skip as the next.
        local = [
            time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
            for time in (wall, wall + pl.duration(hours=1))
        ]
        zoned = (wall - _offset()).dt.replace_time_zone("UTC")
        times = pl.coalesce(zoned, pl.coalesce(local).dt.convert_time_zone("UTC"), _epoch(number))
        return parts.select(times).to_series()


def _date_words(text: pl.Expr) -> pl.Expr:
    """ "Mon, October 3rd, 2016" as "oct 3 2016"."""
    text = text.str.replace(r"^(\d{4})(\d\d)(\d\d)\s*$", "$1 $2 $3")
    words = text.str.extract_all(rf"\d+|\b({_MONTHS})")
    return words.list.join(" ")


def _date(order: str) -> pl.Expr:
    numeric = "%d %m" if order == "day-first" else "%m %d"
    spellings = {r"^\d{4} ": "%Y %m %d", r"^\d{4} \D": "%Y %b %d"}
    for year, code in ((r" \d{4}$", "%Y"), (r" \d\d$", "%y")):
        spellings[rf"^\d\d? \d+{year}"] = f"{numeric} {code}"
        spellings[rf"^\d\d? \D+{year}"] = f"%d %b {code}"
        spellings[rf"^\D+ \d+{year}"] = f"%b %d {code}"
    date = pl.col("date")
    return pl.coalesce(
        pl.when(date.str.contains(shape))
        .then(date)
        .str.to_datetime(spelling, time_unit="us", strict=False)
        for shape, spelling in spellings.items()
    )


def _part(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Float64, strict=False).fill_null(0)


def _microseconds(seconds: pl.Expr) -> pl.Expr:
    return (seconds * 1e6).round().cast(pl.Int64, strict=False)


def _time_of_day() -> pl.Expr:
    half = pl.col("half").replace_strict({"a": 0, "p": 12}, default=None)
    hour = pl.coalesce(_part("hour") % 12 + half, _part("hour"))
    seconds = 3600 * hour + 60 * _part("minute") + _part("second")
    is_valid = (seconds <= 86400) & (_part("minute") < 60) & (_part("second") <= 60)
    return _microseconds(pl.when(is_valid).then(seconds)).cast(pl.Duration("us"))


def _offset() -> pl.Expr:
    sign = pl.col("sign").replace_strict({"+": 1, "-": -1}, default=None)
    named = pl.col("zone").replace_strict(_HOURS, default=None)
    hours = pl.coalesce(sign * (_part("hours") + _part("minutes") / 60), named)
    return _microseconds(3600 * hours).cast(pl.Duration("us"))


def _spreadsheet_serial(days: pl.Expr) -> pl.Expr:
    """Days since 30 December 1899."""
    seconds = ((days - 25569) * 86400).round()
    return _microseconds(pl.when(days.is_between(3e4, 7e4)).then(seconds)).cast(pl.Datetime("us"))


def _epoch(number: pl.Expr) -> pl.Expr:
    """Seconds since 1970, or milli-, micro- or nanoseconds: their ranges do not overlap."""
    seconds = pl.coalesce(
        pl.when((number / unit).is_between(5e8, 4e9)).then(number / unit)
        for unit in (1, 1e3, 1e6, 1e9)
    )
    return _microseconds(seconds).cast(_TIME)
