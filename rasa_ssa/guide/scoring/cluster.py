"""Step 3: give each phrase an aspect, learning unlisted topics from the adjectives that they take."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from rasa_ssa.guide.aspects import Aspects

MIN_TOPIC_COUNT = 4
# A topic that takes only "great" and "good" is about as likely under every aspect, and joins none.
MIN_TOPIC_LEAD = 1.5
MIN_WIDOW_COUNT = 8
MIN_WIDOW_SHARE = 0.9


@dataclass
class Clusters:
    """The listed aspects, with the topics and widow adjectives that were learned for them.

    A widow is the paper's name for an adjective with no topic, as in "it is expensive".
    """

    aspects: Aspects
    topics: dict[str, str] = field(default_factory=dict)
    widows: dict[str, str] = field(default_factory=dict)
    # Nouns that take opinions and are no topic, such as "time" and "friend".
    never: frozenset[str] = frozenset()

    def head(self, topic: str) -> str:
        """The part of a topic that decides its aspect: "ice cream" in "mango ice cream"."""
        words = topic.split()
        endings = (" ".join(words[start:]) for start in range(len(words)))
        known = (ending for ending in endings if ending in self.aspects.topics or ending in self.topics)
        listed = (word for word in reversed(words) if word in self.aspects.dishes)
        return next(known, None) or next(listed, None) or (words[-1] if words else "")

    def aspect(self, topic: str, word: str) -> str | None:
        """The aspect of an opinion word said of a topic. A cheap drink is price; cheap decor is not."""
        aspects, head = self.aspects, self.head(topic)
        if head in aspects.dishes and word in aspects.of_dishes:
            return aspects.of_dishes[word]
        of_topic = aspects.topics.get(head) or self.topics.get(head)
        if of_topic and word in aspects.senses[of_topic]:
            return of_topic
        return aspects.implies.get(word) or (of_topic if topic else self.widows.get(word))

    def refined(self, pairs: Mapping[tuple[str, str], int]) -> Clusters:
        """Add what a corpus shows.

        Topic t joins the aspect i with the highest P(t|i), the sum over adjectives a of P(t|a) P(a|i).

        Args:
            pairs: How often each (topic head, opinion word) occurs.
        """
        of_aspect: dict[str, Counter[str]] = {name: Counter() for name in self.aspects.names}
        unlisted: dict[str, Counter[str]] = defaultdict(Counter)
        totals: Counter[str] = Counter()
        never = self.never | {word for _, word in pairs}  # the parser takes some adjectives for nouns
        for (topic, word), count in sorted(pairs.items()):
            totals[word] += count
            if topic in self.aspects.topics:
                of_aspect[self.aspects.topics[topic]][word] += count
            elif topic not in never and topic.isalpha():
                unlisted[topic][word] += count
        # The added count keeps an aspect with three phrases from claiming every topic that shares one.
        sizes = {name: words.total() + 50 for name, words in of_aspect.items()}

        topics = {}
        for topic, words in unlisted.items():
            if words.total() >= MIN_TOPIC_COUNT and len(words) > 1:
                likelihoods = [
                    (sum(n / totals[a] * of_aspect[name][a] for a, n in words.items()) / size, name)
                    for name, size in sizes.items()
                ]
                (best, name), (second, _), *_ = sorted([*likelihoods, (0.0, "")], reverse=True)
                # P(t|i) alone favours the rare aspects: whatever is "small" would be a portion.
                commonest = max(likelihoods, key=lambda pair: pair[0] * sizes[pair[1]])[1]
                if best > MIN_TOPIC_LEAD * second and name == commonest:
                    topics[topic] = name
        widows = {
            word: name
            for name, words in of_aspect.items()
            for word, count in words.items()
            if count >= max(MIN_WIDOW_COUNT, MIN_WIDOW_SHARE * totals[word])
        }
        return Clusters(self.aspects, self.topics | topics, self.widows | widows, self.never)
