"""Variations of the training dialogues that must not change their labels."""

from __future__ import annotations

import random
import re
from dataclasses import replace

import numpy as np

from rasa_ssa.dialogues import CUSTOMER, Dialogue
from rasa_ssa.satisfaction.folder import SIGNALS
from rasa_ssa.training.batches import UNLABELLED, Example
from recipes.corpus import ANGER, REQUEST

_PUNCTUATION = re.compile(r"[.,!?'’，。！？、]")
_RECOMBINED_SHARE = 0.3
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def retyped(dialogue: Dialogue, chance: random.Random) -> Dialogue:
    """The dialogue as a hastier customer would type it."""
    turns = [
        replace(turn, text=_retype(turn.text, chance)) if turn.role == CUSTOMER else turn
        for turn in dialogue.turns
    ]
    return replace(dialogue, turns=tuple(turns))


def _retype(text: str, chance: random.Random) -> str:
    roll = chance.random()
    if roll < 0.15:
        bare = _PUNCTUATION.sub("", text)
        return bare if re.search(r"\w", bare) else text
    if roll < 0.3:
        return text + ("." if text.isascii() else "。") if text[-1].isalnum() else text
    words = list(re.finditer(r"[A-Za-z]{4,}", text))
    if roll > 0.5 or not words:
        return text
    word = chance.choice(words)
    at = chance.randrange(word.start() + 1, word.end() - 1)
    one, two = text[at], text[at + 1]
    slip = chance.choice([two + one, two, one, one + one + two, chance.choice(_LETTERS) + two])
    return text[:at] + slip + text[at + 2 :]


def buried(dialogue: Dialogue, fillers: list[str], chance: random.Random) -> Dialogue:
    """Sometimes, a request or an outburst inside a long message, where pooling would otherwise drown it."""
    *earlier, last = dialogue.turns
    if earlier or not {ANGER, REQUEST} & set(last.tags) or chance.random() > 0.2:
        return dialogue
    sentences = chance.sample(fillers, chance.randint(1, 6))
    sentences.insert(chance.choice([0, len(sentences), len(sentences), len(sentences) // 2]), last.text)
    return replace(dialogue, turns=(replace(last, text=" ".join(sentences)),))


def rearranged(examples: list[Example], chance: random.Random) -> list[Example]:
    """More examples from the same utterances, which a batch encodes only once.

    The corpus's chats are short, and its single messages have no context. Real chats are long, open with a
    greeting, or come from logs that kept only the customer's side.
    """
    chats = [one for one in examples if one.satisfaction != UNLABELLED]
    calm = [one for one in chats if one.sentiment[:, 0].max() < 0.45]
    greetings = [one.servers[0] for one in chats if 0 in one.servers]
    more = []
    for example in examples:
        roll = chance.random()
        if roll < 0.15 and example.servers:
            more.append(replace(example, servers={}))
        elif roll < 0.3 and greetings and 0 in example.customers:
            later = _shifted(example, 1)
            more.append(replace(later, servers={0: chance.choice(greetings), **later.servers}))
        elif roll < 0.45 and calm:
            for _ in range(chance.randint(1, 3)):
                example = _after(chance.choice(calm), example)
            more.append(example)
        elif roll < 0.7 and chats and example.sentiment[:, 0].max() < 0.3:
            # Plain words stay plain, whatever went before.
            for _ in range(chance.randint(1, 3)):
                example = _after(chance.choice(chats), example)
            more.append(replace(example, satisfaction=UNLABELLED))
    return more


def thanked(examples: list[Example], chance: random.Random) -> list[Example]:
    """Thanks from one chat after an accepted answer from another, and now and then after a stray answer.

    In the corpus's pairs, thanks is sarcastic half the time and after canned answers. In life it rarely is.
    """
    thanks = [
        (ids, sentiment)
        for one in examples
        for ids, sentiment in zip(one.customers.values(), one.sentiment, strict=True)
        if sentiment[2] > 0.75 and one.satisfaction != UNLABELLED
    ]
    openings = [
        (one.customers[0], one.servers[1])
        for one in examples
        if {0, 2} <= one.customers.keys() and 1 in one.servers and one.sentiment[:2, 0].max() < 0.45
    ]
    more = []
    for question, answer in openings if thanks else ():
        ids, sentiment = chance.choice(thanks)
        stray = chance.choice(openings)[1]
        if stray != answer and chance.random() < 0.15:
            answer, sentiment = stray, np.array([0.7, 0.0, 0.3], np.float32)
        targets, signals = (
            np.stack([0 * sentiment, sentiment]),
            np.full((2, len(SIGNALS)), np.nan, np.float32),
        )
        more.append(Example({0: question, 2: ids}, {1: answer}, targets, signals))
    return more


def recombined(examples: list[Example], chance: random.Random, limit: int) -> list[Example]:
    """New messages out of plain ones: a plain sentence changes no other's label, and a part of one is plain.

    Without them, the network takes any wording that it has not seen for a complaint.
    """
    turns = [
        turn
        for one in examples
        for turn in zip(one.customers.values(), one.sentiment, one.signals, strict=True)
        if turn[1].any() and not turn[2][SIGNALS.index("foreign")]
    ]
    plain = [turn for turn in turns if turn[1][1] > 0.75 * turn[1].sum() and not (turn[2] > 0.2).any()]
    more = []
    for ids, sentiment, signals in chance.sample(plain, round(_RECOMBINED_SHARE * len(plain))):
        start, *words, end = ids
        if len(words) > 5 and chance.random() < 0.4:
            first = chance.randrange(len(words) - 2)
            words = words[first : first + chance.randint(3, 8)]
            signals = np.nan * signals  # a part of "no agent needed" can read as a request
        else:
            (_, *others, _), sentiment, signals = chance.choice(turns)
            words = chance.choice([words + others, others + words])
        if len(words) + 2 <= limit:
            more.append(Example({0: (start, *words, end)}, {}, sentiment[None], signals[None]))
    return more


def _shifted(example: Example, turns: int) -> Example:
    customers = {index + turns: ids for index, ids in example.customers.items()}
    return replace(
        example, customers=customers, servers={index + turns: ids for index, ids in example.servers.items()}
    )


def _after(first: Example, second: Example) -> Example:
    """`second` as the next topic of a chat that began as `first`. Only its own turns are taught."""
    second = _shifted(second, max([*first.customers, *first.servers]) + 1)
    return Example(
        {**first.customers, **second.customers},
        {**first.servers, **second.servers},
        np.concatenate([0 * first.sentiment, second.sentiment]),
        np.concatenate([np.nan * first.signals, second.signals]),
        second.satisfaction,
    )
