"""Turn a settled request into sentences: what is said of one place, or a comparison of several."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking import wording
from rasa_ssa.guide.asking.mentions import QUALITY, Mentions, find_mentions
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.themes import TROUBLE, any_of, load_themes, phrase_query, words_query
from rasa_ssa.guide.asking.trend import find_trend
from rasa_ssa.guide.asking.wording import EXCELLENT, GOOD, MIDDLING, Wording
from rasa_ssa.guide.asking.words import HIGH_PRAISE, VAGUE, VERDICTS
from rasa_ssa.guide.english.forms import folded_words
from rasa_ssa.guide.sentences import RATING, Tone
from rasa_ssa.guide.store import ASPECT, OVERALL, TOPIC, Quote, Store, Summary

MAX_LISTED = 3
# Ranks closer than this are a tie.
CLEAR_LEAD = 0.15
# Any word for one of these asks for its score. "Lively" and "relaxed" are both good, but not the same.
_ONE_DIMENSION = ("price", "noise", "portion")
# The troubles that an answer about complaints looks for, beside the aspects.
_SERIOUS = ("illness", "wrong orders", "overcharging", "rudeness", "pests")


def summary_key(subject: Subject) -> tuple[str, str]:
    return (TOPIC, subject.topic) if subject.topic else (ASPECT, subject.aspect or OVERALL)


class Reporter:
    """Reports from one build of the guide. Places are given by label."""

    def __init__(self, store: Store, vocabulary: Vocabulary, wording: Wording) -> None:
        self._store, self._vocabulary, self._say = store, vocabulary, wording
        self._themes = load_themes()
        self._find = lru_cache(256)(self._find_mentions)

    def about(self, subject: Subject, whole: str | None = None) -> str:
        """The subject as a noun phrase. `whole` stands for the restaurant as a whole."""
        if subject.theme:
            return self._themes[subject.theme].about
        if subject.topic:
            return f"the {subject.typed}" if subject.aspect else subject.typed
        return self._say.about(subject.aspect or OVERALL) if subject or whole is None else whole

    def kind_of(self, subject: Subject) -> str:
        return self._themes[subject.theme].kind if subject.theme else ""

    def query(self, subject: Subject) -> str:
        if subject.theme:
            return self._themes[subject.theme].query
        if subject.topic:
            return words_query(subject.typed)
        known = self._vocabulary
        words = [word for word, aspect in (known.topics | known.implies).items() if aspect == subject.aspect]
        return any_of(map(words_query, words[:60] or [subject.word]))

    def mentions(self, place: str, subject: Subject) -> Mentions:
        own_words = words_query(subject.typed) if subject.theme and subject.typed else ""
        if subject.word and subject.word not in VERDICTS:
            own_words = words_query(subject.word)
        return self._find(place, self.query(subject), self.kind_of(subject), own_words)

    def _find_mentions(self, place: str, query: str, kind: str, own_words: str = "") -> Mentions:
        key = self._store.ids[place]
        total = self._store.restaurants[key].reviews
        return find_mentions(self._store.sentences(key), key, total, query, kind, own_words)

    def evidence(self, place: str, subject: Subject) -> Summary | Mentions | None:
        """The score where there is one, and else the sentences that mention the subject."""
        summary = None if subject.theme else self._summary(place, subject)
        if subject.is_aspect or (summary and not summary.is_thin):
            return summary
        mentions = self.mentions(place, subject)
        if summary and mentions.reviews <= summary.mentions:
            return summary
        return mentions if mentions.reviews or mentions.kind == TROUBLE else None

    def _summary(self, place: str, subject: Subject) -> Summary | None:
        summary = self._store.summary(self._store.ids[place], *summary_key(subject))
        return summary and self._with_telling_phrases(summary)

    def _with_telling_phrases(self, summary: Summary) -> Summary:
        """Keep the phrases that say more than the score, and that reviews on that side use word for word."""
        index = self._store.sentences(summary.restaurant)

        def is_telling(phrase: str, is_praise: bool) -> bool:
            words = folded_words(phrase)
            if not 1 < len(words) < 6 or VAGUE.issuperset(
                [w for w in words if w.rstrip("s") != summary.subject]
            ):
                return False
            tones = index.matches(phrase_query(phrase), summary.restaurant).tones
            agreeing = (tones > Tone.NEUTRAL if is_praise else tones < Tone.NEUTRAL).sum()
            return bool(agreeing >= max(2, len(tones) * 2 / 3))

        praised = [phrase for phrase in summary.praised if is_telling(phrase, True)]
        blamed = [phrase for phrase in summary.blamed if is_telling(phrase, False)]
        praising, blaming = (self._on_subject(summary, side) for side in (summary.praising, summary.blaming))
        return summary._replace(praised=praised, blamed=blamed, praising=praising, blaming=blaming)

    def _on_subject(self, summary: Summary, quotes: list[Quote]) -> list[Quote]:
        """Mining sometimes gives a sentence the wrong aspect, so a quote must have a word for it."""
        if summary.kind != ASPECT or summary.subject == OVERALL:
            return quotes
        return [q for q in quotes if summary.subject in self._vocabulary.aspects_named(folded_words(q.text))]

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
        subjects = self._merged(subjects) or [Subject()]
        if kind == kinds.COMPARE:
            parts = [self._compare(places, subject) for subject in subjects]
        elif kind == kinds.COMPLAINTS and not any(subjects):
            parts = [self._complaints(place, unwanted) for place in places]
        else:
            parts = [self._tell(kind, place, subject) for place in places for subject in subjects]
        cautions = [self._themes[subject.theme].caution for subject in subjects if subject.theme]
        return "\n".join(dict.fromkeys([*(self._say.declined[name] for name in cautions if name), *parts]))

    def _merged(self, subjects: list[Subject]) -> list[Subject]:
        """ "Is the wine expensive?" and "is the food spicy?" each name two subjects, and ask one thing."""
        topics = [subject for subject in subjects if subject.topic and not subject.theme]
        measures = [s for s in subjects if s.is_aspect and s.aspect in ("price", "portion")]
        if (
            len(subjects) == 2
            and topics
            and measures
            and topics[0].topic.split()[-1] in self._vocabulary.dishes
        ):
            return [replace(measures[0], typed=topics[0].typed)]
        narrowed = {subject.aspect for subject in subjects if not subject.is_aspect}
        return [s for s in subjects if not (s.is_aspect and s.aspect in narrowed and not s.word)]

    def _compare(self, places: list[str], subject: Subject) -> str:
        found = [(place, each) for place in places if (each := self.evidence(place, subject))]
        if len(found) < len(places):
            return "\n".join(self._tell(kinds.DESCRIBE, place, subject) for place in places)
        if len({type(each) for _, each in found}) > 1:
            found = [(place, self.mentions(place, subject)) for place in places]
        sign = -1 if subject.is_bad else 1
        found.sort(key=lambda pair: -sign * pair[1].rank)
        (leader, first), (_, second) = found[:2]
        is_clear = min(sign * (first.rank - second.rank), sign * (first.score - second.score)) >= CLEAR_LEAD
        return self._say.comparison(
            self.about(subject, ""), leader if is_clear else None, subject.is_bad, found
        )

    def _tell(self, kind: str, place: str, subject: Subject) -> str:
        say, about = self._say, self.about(subject)
        if kind == kinds.TREND:
            return self._trend(place, subject)
        if subject.is_aspect and subject.typed:  # the price or size of one dish
            query = f"{words_query(subject.typed)} AND {self.query(subject)}"
            both = say.aspect_of(about, subject.typed)
            wider = self._tell(kinds.DESCRIBE, place, Subject(subject.aspect))
            return f"{say.mentions(place, both, self._find(place, query, ''))}\n{wider}"
        is_theme_noun = subject.theme and subject.topic in self._themes[subject.theme].phrases
        if is_theme_noun and not self.kind_of(subject) and subject.word in ("", *VERDICTS):
            scored = self._summary(place, subject)  # "the view" has a score, if enough reviews judge it
            if scored and not scored.is_thin:
                return self._tell(kind, place, replace(subject, theme=""))
        found = self.evidence(place, subject)
        if found is None:
            return self._unmentioned(place, subject)
        is_quality = subject.word not in ("", *VERDICTS) and subject.key not in _ONE_DIMENSION
        if is_quality and not subject.theme and kind in (kinds.CHECK, kinds.DESCRIBE):
            return self._quality(place, subject, found)
        if isinstance(found, Mentions):
            if kind in (kinds.COMPLAINTS, kinds.PRAISE) and found.kind != TROUBLE:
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
        told = (
            say.summary(place, about, found) if subject else say.overview(place, found, self._aspects(place))
        )
        is_yes_or_no = bool(subject.word) and (kind == kinds.CHECK or not subject)
        return f"{say.yes_or_no(_verdict(subject, found), subject.word, 0)} {told}" if is_yes_or_no else told

    def _complaints(self, place: str, unwanted: list[Subject]) -> str:
        if not (overall := self._summary(place, Subject())):
            return self._unmentioned(place, Subject())
        left_out = {subject.key for subject in unwanted}
        aspects = [summary for summary in self._aspects(place) if summary.subject not in left_out]
        themes = [theme for theme in _SERIOUS if left_out.isdisjoint([theme, self._themes[theme].aspect])]
        troubles = [(self._themes[t].about, self.mentions(place, Subject(theme=t))) for t in themes]
        return self._say.complaints(place, overall, aspects, troubles)

    def _aspects(self, place: str) -> list[Summary]:
        return [
            self._with_telling_phrases(summary) for summary in self._store.aspects(self._store.ids[place])
        ]

    def _unmentioned(self, place: str, subject: Subject) -> str:
        if subject.is_aspect:
            return self._say.unmentioned(place, self.about(subject))
        missing = self._say.mentions(place, self.about(subject), self.mentions(place, subject))
        if subject.theme and subject.typed and self.kind_of(subject) != TROUBLE:
            own = self._find(place, words_query(subject.typed), "")
            if own.reviews and not self._themes[subject.theme].has_a_word_of(subject.typed):
                return f"{missing} {self._say.mentions(place, subject.typed, own)}"
        # Failing "pork dumplings", there may be something on dumplings.
        words, typed = subject.topic.split(), subject.typed.split()
        for start in range(1, len(words) if subject.aspect and not subject.theme else 0):
            wider = Subject(subject.aspect, topic=" ".join(words[start:]), typed=" ".join(typed[start:]))
            if self.evidence(place, wider):
                return f"{missing} {self._tell(kinds.DESCRIBE, place, wider)}"
        return missing

    def _quality(self, place: str, subject: Subject, found: Summary | Mentions) -> str:
        """Whether something is "crispy" or "friendly", by the reviews that use the word."""
        query = words_query(subject.word) + (f" AND {words_query(subject.typed)}" if subject.topic else "")
        said = self._find(place, query, QUALITY, words_query(subject.word))
        by_score = _verdict(subject, found) if isinstance(found, Summary) else wording.MIXED
        judges = subject.word in self._vocabulary.implies
        if said.praise > max(1, 2 * said.blame) and by_score == wording.YES:
            verdict = wording.YES
        elif said.blame > said.praise or (judges and by_score == wording.NO and not said.praise):
            verdict = wording.NO
        else:
            verdict = wording.SOME if said.praise else wording.UNSAID
        lead, about = self._say.yes_or_no(verdict, subject.word, said.praise), self.about(subject)
        if isinstance(found, Mentions):
            return f"{lead} {self._say.mentions(place, about, found)}"
        if quotes := said.quotes(1):
            found = found._replace(praised=[], blamed=[], praising=quotes, blaming=quotes)
        return f"{lead} {self._say.summary(place, about, found)}"

    def _dishes(self, place: str, subjects: list[Subject], unwanted: list[Subject]) -> str:
        worst = any(subject.is_bad for subject in subjects)
        wanted = [subject for subject in subjects if not subject.is_aspect]
        left_out = {subject.topic.rpartition(" ")[2] for subject in unwanted}

        def fits(dish: str) -> bool:
            is_wanted = not wanted or any(s.topic and dish.endswith(f" {s.topic}") for s in wanted)
            return is_wanted and left_out.isdisjoint(dish.split())

        dishes = self._store.dishes(self._store.ids[place], MAX_LISTED, fits, worst=worst)
        if wanted and not dishes:
            return self._tell(kinds.DESCRIBE, place, wanted[0])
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
        about = self._say.about(aspect or OVERALL)
        if not (trend := find_trend(history)):
            return self._say.no_trend(place, about, sum(map(len, history.values())))
        is_wider = subject and not (subject.is_aspect and aspect)
        told = self._say.trend(place, about, trend)
        return f"{self._say.no_trend_of(self.about(subject))} {told}" if is_wider else told


def _verdict(subject: Subject, summary: Summary) -> str:
    if summary.is_thin or summary.is_split:
        return wording.MIXED
    score = round(summary.score, 1)
    is_good, is_poor = score >= (EXCELLENT if subject.word in HIGH_PRAISE else GOOD), score < MIDDLING
    if not (is_good or is_poor):
        return wording.BETWEEN
    return wording.YES if is_poor == subject.is_bad else wording.NO
