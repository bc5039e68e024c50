"""Checks the corpus and counts it."""

from collections import Counter

from recipes.corpus import read_corpus

for pattern in ("dialogues/en-*", "dialogues/zh-*", "messages/en-*", "messages/zh-*", "messages/other-*"):
    for part in ("train", "dev"):
        dialogues = read_corpus(part, pattern)
        turns = [turn for dialogue in dialogues for turn in dialogue.customer_turns]
        labels = Counter(label for turn in turns for label in (turn.sentiment, *turn.tags))
        print(
            f"{pattern:17} {part:5} {len(dialogues):5} items, {len(turns):6} customer turns: {dict(labels)}"
        )
