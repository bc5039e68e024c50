"""Turn a settled request into sentences: what is said of one place, or a comparison of several."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking.reporting.mentions import QUALITY, Mentions, find_mentions
from rasa_ssa.guide.asking.reporting.quoting import Quoter
from rasa_ssa.guide.asking.reporting.trend import find_trend
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.themes import (
    FACT,
    TROUBLE,
    any_of,
    load_themes,
    phrase_query,
    words_query,
)
from rasa_ssa.guide.asking.wording import Wording
from rasa_ssa.guide.asking.wording.evidence import (
    BETWEEN,
    EXCELLENT,
    GOOD,
    MAX_LISTED,
    MIDDLING,
    MIXED,
    NO,
    SOME,
    UNSAID,
    YES,
)
from rasa_ssa.guide.asking.words import (
    DRINKS,
    FUNCTION_WORDS,
    HIGH_PRAISE,
    KINDS_OF_PLACE,
    SYNONYMS,
    VERDICTS,
)
from rasa_ssa.guide.english.forms import singular
from rasa_ssa.guide.sentences import RATING
from rasa_ssa.guide.store import ASPECT, OVERALL, TOPIC, Quote, Store, Summary, readability

# Ranks closer than this are a tie.
CLEAR_LEAD = 0.15
# The troubles that an answer about complaints looks for, beside the aspects.
_SERIOUS = ("illness", "wrong orders", "overcharging", "rudeness", "pests")


def summary_key(subject: Subject) -> tuple[str, str]:
    return (TOPIC, subject.topic) if subject.topic else (ASPECT, subject.aspect or OVERALL)


class Reporter:
    """Reports from one build of the guide. Places are given by label."""

    def __init__(self, store: Store, vocabulary: Vocabulary, wording: Wording) -> None:
        self._store, self._vocabulary, self._say = store, vocabulary, wording
        self._themes, self._quoter = load_themes(), Quoter(store, vocabulary)
        self._find = lru_cache(256)(self._find_mentions)

    def about(self, subject: Subject, whole: str | None = None) -> str:
        """The subject as a noun phrase. `whole` stands for the restaurant as a whole."""
        if subject.theme:
            return self._themes[subject.theme].about
        if subject.topic:
            return f"the {subject.typed}" if subject.aspect else subject.typed
        return self._say.about(subject.aspect or OVERALL) if subject or whole is None else whole

    def query(self, subject: Subject) -> str:
        if subject.theme:
            return self._themes[subject.theme].query
        if subject.topic:
            return any_of(map(words_query, SYNONYMS.get(subject.topic, [subject.typed])))
        known = self._vocabulary
        words = [word for word, aspect in (known.topics | known.implies).items() if aspect == subject.aspect]
        return any_of(map(words_query, words[:60] or [subject.word]))

    def mentions(self, place: str, subject: Subject) -> Mentions:
        own = [subject.typed if subject.theme else "", "" if subject.word in VERDICTS else subject.word]
        hints = [word for word in subject.hints.split() if word not in own + subject.topic.split()]
        preferred = (any_of(map(words_query, group)) for group in (filter(None, own), hints))
        query = self.query(subject)
        name = self._store.restaurants[self._store.ids[place]].name_words.split()
        pairs = [" ".join(p) for p in pairwise(name) if subject.typed in p and FUNCTION_WORDS.isdisjoint(p)]
        if subject.is_topic and pairs:  # a mention of Art Yard is not one of the art
            query = f"({query} NOT {any_of(map(phrase_query, pairs))})"
        return self._find(place, query, subject.kind, *(q for q in preferred if q != "()"))

    def _find_mentions(self, place: str, query: str, kind: str, *preferred: str) -> Mentions:
        key = self._store.ids[place]
        total = self._store.restaurants[key].reviews
        return find_mentions(self._store.sentences(key), key, total, query, kind, preferred)

    def evidence(self, place: str, subject: Subject) -> Summary | Mentions | None:
        """The score where there is one, and else the sentences that mention the subject."""
        summary = None if subject.theme else self._summary(place, subject)
        if subject.is_aspect or (summary and not summary.is_thin):
            return summary and self._with_own_word(place, subject, summary)
        mentions = self.mentions(place, subject)
        if summary and mentions.reviews <= summary.mentions:
            return summary
        return mentions if mentions.reviews or mentions.kind == TROUBLE else None

    def _with_own_word(self, place: str, subject: Subject, summary: Summary) -> Summary:
        """Someone who asks whether it is cosy is best shown a sentence that says "cosy"."""
        if not subject.is_quality:
            return summary
        said = self._saying(place, subject, "")
        return summary._replace(
            praising=said.praising[:1] + summary.praising, blaming=said.blaming[:1] + summary.blaming
        )

    def _saying(self, place: str, subject: Subject, kind: str) -> Mentions:
        """The sentences that use the subject's word: "cosy", or "crispy" of the tacos."""
        query = words_query(subject.word) + (f" AND {self.query(subject)}" if subject.topic else "")
        return self._find(place, query, kind)

    def _summary(self, place: str, subject: Subject) -> Summary | None:
        summary = self._store.summary(self._store.ids[place], *summary_key(subject))
        return summary and self._quoter.trimmed(summary)

    def has_more(self, kind: str, place: str, subjects: list[Subject]) -> bool:
        """Whether a question of this kind is worth suggesting."""
        key = self._store.ids[place]
        if kind == kinds.DISHES:
            return bool(self._store.dishes(key, 1))
        overall = self._store.summary(key, ASPECT, OVERALL)
        if kind == kinds.WHY:
            return any(subjects) and all(subject.is_aspect for subject in subjects)
        return bool(overall and (kind != kinds.TREND or overall.first_date != overall.last_date))

    def report(self, kind: str, places: list[str], subjects: list[Subject], unwanted: list[Subject]) -> str:
        if kind == kinds.DISHES:
            return "\n".join(self._dishes(place, subjects, unwanted) for place in places)
        if kind == kinds.CUISINE:
            return "\n".join(self._cuisine(place) for place in places)
        subjects = self._merged(subjects) or [Subject()]
        if kind == kinds.COMPARE:
            parts = [self._compare(places, subject) for subject in subjects]
        elif kind == kinds.COMPLAINTS and not any(subjects):
            parts = [self._complaints(place, unwanted) for place in places]
        else:
            parts = [self._tell(kind, place, subject) for place in places for subject in subjects]
        return "\n".join(dict.fromkeys([*self.cautions(subjects), *parts]))

    def cautions(self, subjects: list[Subject]) -> list[str]:
        """What must be said first, where only the restaurant can give a safe answer."""
        names = dict.fromkeys(subject.caution for subject in subjects)
        return [self._say.declined[name] for name in names if name]

    def _merged(self, subjects: list[Subject]) -> list[Subject]:
        """ "Is the wine expensive?" and "is the food spicy?" each name two subjects, and ask one thing."""
        topics = [subject for subject in subjects if subject.is_topic]
        measures = [subject for subject in subjects if subject.is_measure]
        if (
            len(subjects) == 2
            and topics
            and measures
            and topics[0].topic.split()[-1] in self._vocabulary.dishes
        ):
            return [replace(measures[0], typed=topics[0].typed)]
        # In "is it a good pub?", or "a good Italian for tiramisu", the cuisine only stands for the place.
        subjects = [s for s in subjects if not (s.topic in KINDS_OF_PLACE and self._vocabulary.is_cuisine(s))]
        subjects = [s for s in subjects if not self._vocabulary.is_cuisine(s)] or subjects
        narrowed = {
            subject.aspect for subject in subjects if not (subject.is_aspect or subject.topic in DRINKS)
        }
        return [s for s in subjects if not (s.is_aspect and s.aspect in narrowed and not s.word)]

    def _compare(self, places: list[str], subject: Subject) -> str:
        found = [(place, each) for place in places if (each := self.evidence(place, subject))]
        if len(found) < len(places) or subject.kind == FACT:
            return "\n".join(self._tell(kinds.DESCRIBE, place, subject) for place in places)
        if len({type(each) for _, each in found}) > 1:
            found = [(place, self.mentions(place, subject)) for place in places]
        sign = -1 if subject.is_bad else 1
        found.sort(key=lambda pair: -sign * pair[1].rank)
        (leader, first), (_, second) = found[:2]
        is_clear = min(sign * (first.rank - second.rank), sign * (first.score - second.score)) >= CLEAR_LEAD
        told = self._say.comparison(
            self.about(subject, ""), leader if is_clear else None, subject.is_bad, found
        )
        return told if subject else "\n".join([told, *self._leads(places)])

    def _leads(self, places: list[str]) -> list[str]:
        """The aspects on which a place is clearly the best."""
        ranks: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for place in places:
            for summary in self._store.aspects(self._store.ids[place]):
                ranks[summary.subject] += [] if summary.is_thin else [(summary.rank, place)]
        leads = defaultdict(list)
        for aspect, ranked in ranks.items():
            ranked.sort(reverse=True)
            if len(ranked) == len(places) and ranked[0][0] - ranked[1][0] >= 2 * CLEAR_LEAD:
                leads[ranked[0][1]].append(self._say.about(aspect))
        return [self._say.leads(place, abouts) for place, abouts in leads.items()]

    def _tell(self, kind: str, place: str, subject: Subject) -> str:
        say, about = self._say, self.about(subject)
        if kind == kinds.TREND:
            return self._trend(place, subject)
        if subject.is_aspect and subject.typed:  # the price or size of one dish
            query = f"{words_query(subject.typed)} AND {self.query(subject)}"
            both = say.measure_of(subject.aspect, subject.typed)
            wider = self._tell(kinds.DESCRIBE, place, Subject(subject.aspect))
            prices = self._prices(place, subject.typed) if subject.aspect == "price" else []
            told = (
                say.prices(place, subject.typed, prices)
                if prices
                else say.mentions(place, both, self._find(place, query, ""))
            )
            return f"{told}\n{wider}"
        is_theme_noun = subject.theme and subject.topic in self._themes[subject.theme].phrases
        if is_theme_noun and not subject.kind and subject.word in ("", *VERDICTS):
            scored = self._summary(place, subject)  # "the view" has a score, if enough reviews judge it
            if scored and not scored.is_thin:
                return self._tell(kind, place, replace(subject, theme=""))
        found = self.evidence(place, subject)
        if found is None:
            return self._unmentioned(place, subject)
        is_said = subject.is_quality and subject.topic and self._saying(place, subject, QUALITY).reviews
        if (subject.is_quality and kind == kinds.CHECK) or (is_said and kind == kinds.DESCRIBE):
            return self._quality(place, subject, found, kind == kinds.CHECK)
        if isinstance(found, Mentions):
            if kind in (kinds.COMPLAINTS, kinds.PRAISE) and found.kind not in (TROUBLE, FACT):
                return say.one_side(place, about, found, kind == kinds.COMPLAINTS)
            is_yes_or_no = kind == kinds.CHECK and subject.is_bad == (found.kind == TROUBLE)
            return say.mentions(place, about, found, is_yes_or_no=is_yes_or_no, at_length=kind == kinds.WHY)
        if kind == kinds.WHY and not (subject.is_bad and not subject):
            return say.quotes(place, about, found)
        if kind == kinds.PRAISE and not subject:
            return say.strengths(place, found, self._aspects(place))
        if kind in (kinds.COMPLAINTS, kinds.PRAISE, kinds.WHY):
            return say.one_side(place, about, found, kind != kinds.PRAISE)
        if kind == kinds.PROS_CONS and not subject:
            return say.pros_and_cons(place, found, self._aspects(place))
        told = say.summary(place, about, found) if subject else self._overview(place, found)
        return f"{say.yes_or_no(_verdict(subject, found), '', 0)} {told}" if kind == kinds.CHECK else told

    def _overview(self, place: str, overall: Summary) -> str:
        cuisines = self._store.restaurants[self._store.ids[place]].cuisines
        return self._say.overview(place, overall, self._aspects(place)) + self._say.listed_as(cuisines)

    def _cuisine(self, place: str) -> str:
        key = self._store.ids[place]
        return self._say.cuisine(
            place, self._store.restaurants[key].cuisines, self._store.dishes(key, MAX_LISTED)
        )

    def _prices(self, place: str, dish: str) -> list[Quote]:
        """The newest sentences that have a sum of money close to the dish."""
        key = self._store.ids[place]
        index, noun = self._store.sentences(key), re.escape(singular(dish.split()[-1]))
        sentences = index.read(index.matches(words_query(dish), key).ids.tolist()).values()
        priced = re.compile(rf"[£$€] ?\d.{{0,25}}\b{noun}|\b{noun}.{{0,25}}[£$€] ?\d", re.IGNORECASE)
        quotes = [Quote(*each) for each in sentences if priced.search(each[0]) and readability(each[0]) > 1]
        return sorted(quotes, key=lambda quote: quote.date or "", reverse=True)[:2]

    def _complaints(self, place: str, unwanted: list[Subject]) -> str:
        if not (overall := self._summary(place, Subject())):
            return self._unmentioned(place, Subject())
        left_out = {subject.key for subject in unwanted}
        aspects = [summary for summary in self._aspects(place) if summary.subject not in left_out]
        themes = [theme for theme in _SERIOUS if left_out.isdisjoint([theme, self._themes[theme].aspect])]
        troubles = [(self._themes[t].about, self.mentions(place, Subject(theme=t))) for t in themes]
        return self._say.complaints(place, overall, aspects, troubles)

    def _aspects(self, place: str) -> list[Summary]:
        return [self._quoter.trimmed(summary) for summary in self._store.aspects(self._store.ids[place])]

    def _unmentioned(self, place: str, subject: Subject) -> str:
        if subject.is_aspect:
            return self._say.unmentioned(place, self.about(subject))
        missing = self._say.mentions(place, self.about(subject), self.mentions(place, subject))
        wider = [each for each in self._vocabulary.widened(subject) if self.evidence(place, each)]
        return " ".join([missing, *(self._tell(kinds.DESCRIBE, place, each) for each in wider[:1])])

    def _quality(self, place: str, subject: Subject, found: Summary | Mentions, is_yes_or_no: bool) -> str:
        """Whether something is "crispy" or "friendly", by the reviews that use the word."""
        said = self._saying(place, subject, QUALITY)
        by_score = _verdict(subject, found) if isinstance(found, Summary) else MIXED
        judges = subject.word in self._vocabulary.implies
        if not is_yes_or_no:
            verdict = SOME if said.praise else MIXED
        elif said.praise > max(1, 2 * said.blame) and by_score == YES:
            verdict = YES
        elif said.blame > said.praise or (judges and by_score == NO and not said.praise):
            verdict = NO
        else:
            verdict = SOME if said.praise else UNSAID
        lead, about = self._say.yes_or_no(verdict, subject.word, said.praise), self.about(subject)
        if isinstance(found, Mentions):
            return f"{lead} {self._say.mentions(place, about, found)}"
        if quotes := said.quotes(1):
            found = found._replace(praised=[], blamed=[], praising=quotes, blaming=quotes)
        return f"{lead} {self._say.summary(place, about, found)}"

    def _dishes(self, place: str, subjects: list[Subject], unwanted: list[Subject]) -> str:
        worst = any(subject.is_bad for subject in subjects)
        wanted = [s for s in subjects if not (s.is_aspect or self._vocabulary.is_cuisine(s))]
        left_out = {subject.topic.rpartition(" ")[2] for subject in unwanted}

        def fits(dish: str) -> bool:
            is_wanted = not wanted or any(s.topic and dish.endswith(f" {s.topic}") for s in wanted)
            return is_wanted and left_out.isdisjoint(dish.split())

        dishes = self._store.dishes(self._store.ids[place], MAX_LISTED, fits, worst=worst)
        if wanted and not dishes:
            return self._tell(kinds.COMPLAINTS if worst else kinds.WHY, place, wanted[0])
        return self._say.dishes_to_avoid(place, dishes) if worst else self._say.dishes(place, dishes)

    def _trend(self, place: str, subject: Subject) -> str:
        """The overall trend uses stars, if most reviews have them. A topic uses the trend of its aspect."""
        key = self._store.ids[place]
        index = self._store.sentences(key)
        overall, stars = index.history(key, OVERALL), index.history(key, RATING)
        aspect = subject.aspect if index.history(key, subject.aspect) else ""
        if aspect:
            history = index.history(key, aspect)
        else:
            history = (
                stars if 2 * sum(map(len, stars.values())) > sum(map(len, overall.values())) else overall
            )
        about = self._say.about(aspect or RATING)
        if not (trend := find_trend(history)):
            return self._say.no_trend(place, about if aspect else "", sum(map(len, history.values())))
        is_wider = subject and not (subject.is_aspect and aspect)
        latest = index.latest(key, self.query(subject) if subject else "", trend.recent.first)
        quotes = self._quoter.one_a_side(
            key, aspect if subject.is_aspect and aspect else OVERALL, latest, trend.change > 0
        )
        told = self._say.trend(place, about, trend, quotes)
        return f"{self._say.no_trend_of(self.about(subject))} {told}" if is_wider else told


def _verdict(subject: Subject, summary: Summary) -> str:
    if summary.is_thin or summary.is_split:
        return MIXED
    score = round(summary.score, 1)
    is_good, is_poor = score >= (EXCELLENT if subject.word in HIGH_PRAISE else GOOD), score < MIDDLING
    if not (is_good or is_poor):
        return BETWEEN
    return YES if is_poor == subject.is_bad else NO
