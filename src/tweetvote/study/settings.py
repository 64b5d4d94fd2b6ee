"""Every key of a study file. docs/study-file.md explains them."""

import datetime
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from tweetvote.labels import seed_table, seed_words
from tweetvote.languages import language_name
from tweetvote.posts import Export, Sieve, read_export
from tweetvote.posts.source import suggest
from tweetvote.study.bios import Bios
from tweetvote.study.candidates import Candidates
from tweetvote.study.engagement import Engagement
from tweetvote.study.forecast import Forecast
from tweetvote.study.values import DATASET, Accounts, Files, OneOrMore, Section, files_in
from tweetvote.tokens import Tokenizer

if TYPE_CHECKING:
    from tweetvote.tbnb import TBNB

RESERVED_NAMES = ("neither", "undecided", "unclassified", "all")


class Words(Section):
    stop: OneOrMore[str] = []
    keep: OneOrMore[str] = []


class Classifier(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    n_words: Annotated[int, Field(ge=10)] = 5000
    n_topics: Annotated[int, Field(ge=1, le=1000)] = 5
    selection: Literal["FR", "LR", "ER", "OR", "WOR"] | None = None
    n_selected: PositiveInt = 1000


class Topics(Section):
    k: OneOrMore[Annotated[int, Field(ge=2, le=1000)]] = []
    max_posts: Annotated[int, Field(ge=100)] = 200_000
    inference: Literal["gibbs", "vb"] = "gibbs"
    time_weight: NonNegativeFloat | None = None
    alpha: PositiveFloat | None = None
    eta: PositiveFloat = 0.01


class Shares(Section):
    by: OneOrMore[str] = []
    where: dict[str, OneOrMore[str]] = {}
    min_users: Annotated[int, Field(ge=10)] = 100
    results: Files = Files()


class Truth(Section):
    labels: Files
    posts: Files = Files()


class Simulation(Section):
    scale: PositiveFloat = 1.0
    raters: Files = Files()  # the truth that simulated raters start from


class Study(Section):
    """The settings. Each key that is read is noted, so a result knows what it depends on."""

    title: str = ""
    posts: Files = Files()
    start: datetime.date | None = None
    end: datetime.date | None = None
    timezone: str = "UTC"
    file_timezone: str = "UTC"
    encoding: str = "utf-8"
    date_order: Literal["day-first", "month-first"] | None = None
    columns: dict[str, str] = {}
    filters: dict[str, OneOrMore[str]] = {}
    exclude: Accounts = Accounts()

    camps: dict[str, OneOrMore[str]] = {}
    seed_accounts: dict[str, Accounts] = {}
    keywords: OneOrMore[str] = []
    min_posts: PositiveInt = 4
    bots: Accounts = Accounts()

    language: Annotated[str, AfterValidator(language_name)] = "english"
    words: Words = Words()
    classifier: Classifier = Classifier()
    classify_with: Literal["Stance", "TBNB"] = "Stance"
    shares: Shares = Shares()
    raters: Files = Files()
    truth: dict[str, Truth] = {}
    topics: Topics = Topics()
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0

    bios: Bios | None = None
    candidates: Candidates | None = None
    forecast: Forecast | None = None
    engagement: Engagement | None = None

    events: dict[str, datetime.date] = {}
    topic_names: dict[str, dict[int, str]] = {}
    shown_topics: dict[str, Annotated[OneOrMore[PositiveInt], Field(max_length=12)]] = {}
    public_accounts: Accounts = Accounts()
    font: Files = Files()
    paper: bool = False
    simulation: Simulation = Simulation()

    _name: str = ""
    _consulted: set[str] = set()

    def __getattribute__(self, key: str) -> Any:
        if key in Study.model_fields:
            self._consulted.add(key)
        return super().__getattribute__(key)

    @property
    def name(self) -> str:
        return self._name

    @property
    def simulated(self) -> bool:
        """Whether any input comes from the simulation."""
        patterns = (pattern for files in files_in(self) for pattern in files.patterns())
        return any(pattern.startswith(f"{DATASET}demo") for pattern in patterns)

    @property
    def seeds(self) -> dict[str, list[str]]:
        """Each camp's hashtags, subreddits and accounts."""
        listed = {camp: accounts.names() for camp, accounts in self.seed_accounts.items()}
        return {
            camp: [*seeds, *(f"@{name}" for name in listed.get(camp, ()))]
            for camp, seeds in self.camps.items()
        }

    @property
    def tokenizer(self) -> Tokenizer:
        seeds = seed_words(self.seeds) if self.camps else ()
        return Tokenizer(self.language, seeds, tuple(self.words.stop), tuple(self.words.keep))

    @property
    def tbnb(self) -> "TBNB":
        """The paper's classifier, unfitted, with the study's settings."""
        from tweetvote.tbnb import TBNB  # slow to import, and a finished run has no need of it

        settings = self.classifier.model_dump(exclude={"folds"})
        return TBNB(**settings, tokenizer=self.tokenizer, random_state=self.seed)

    def read(
        self, files: Files, keep: list[str] | None = None, sieve: Sieve | None = None
    ) -> Export:
        """Posts from `files`, which may be the study's own or those of another setting."""
        return read_export(
            files.paths(),
            columns=self.columns,
            columns_must_exist=files is self.posts,
            keep=keep or (),
            timezone=self.file_timezone,
            day_zone=self.timezone,
            encoding=self.encoding,
            date_order=self.date_order,
            sieve=sieve,
        )

    @field_validator("timezone", "file_timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        zones = {zone.lower(): zone for zone in sorted(available_timezones())}
        if name.lower() not in zones:
            raise ValueError(f"{name!r} is no time zone; {suggest(name, zones.values())}")
        return zones[name.lower()]

    @field_validator("camps", "events", mode="before")
    @classmethod
    def _no_stray_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key in cls.model_fields and not isinstance(table[key], datetime.date):
                raise ValueError(f"{key!r} is a setting, so move it above the first [table].")
        return table

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError(f"start ({self.start}) is after end ({self.end}); swap them.")
        for camp in self.camps:
            if not camp.strip() or camp.strip().lower() in RESERVED_NAMES:
                raise ValueError(f"results use the name {camp!r}, so give that camp another.")
        for key in ("seed_accounts", "topic_names", "shown_topics"):
            for camp in getattr(self, key).keys() - self.camps.keys():
                raise ValueError(f"{camp!r} in [{key}] is no camp; {suggest(camp, self.camps)}")
        if self.bios:  # a misspelt camp would otherwise show only after all the earlier notebooks
            self.bios.keywords_of(self.camps)
        if self.shares.results and not self.shares.by:
            raise ValueError("shares.results needs shares.by, the column that holds its groups.")
        if self.camps and not self.posts:
            raise ValueError('no posts are named; add a line like posts = ["tweets/*.csv"].')
        if self.posts:
            seed_table(self.seeds)
        return self
