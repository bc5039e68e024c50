import random

from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator
from rasa_ssa.labelling.choosing import choose_turns


def chat(name, text, negative=0.01, request=0.0, **labels):
    score = Score(Sentiment(negative, 1 - negative, 0.0), Satisfaction(0.0, 1.0, 0.0), request=request)
    return Dialogue(str(name), (Turn("server", "Hello"), Turn("customer", text, **labels))), [None, score]


def word(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


CALM = [chat(number, word(number)) for number in range(400)]


def names(choices):
    return {choice.dialogue.id for choice in choices}


def test_unsure_turns_and_those_near_a_threshold_come_first():
    chats = [
        *CALM,
        chat("unsure", "hm", 0.45),
        chat("near", "anyone", request=0.3),
        chat("sure", "awful", 0.999),
    ]
    rules = Escalator(thresholds={"requested": 0.3})
    assert names(choose_turns(chats, 2, rules, random_share=0)) == {"unsure", "near"}


def test_one_wording_does_not_crowd_out_the_others():
    chats = [chat(f"no{number}", "No!", 0.5) for number in range(300)]
    chats += [chat(number, word(number), 0.3) for number in range(20)]
    texts = [one.dialogue.turns[1].text for one in choose_turns(chats, 10, random_share=0)]
    assert len(texts) == 10 and texts.count("No!") == 1


def test_the_random_share_ignores_the_scores_and_the_order():
    unsure = [chat(number, word(number), 0.5 if number < 40 else 0.01) for number in range(400)]
    drawn = [
        names(one for one in choose_turns(chats, 40) if one.at_random)
        for chats in (CALM, unsure, random.Random(0).sample(unsure, 400))
    ]
    assert len(drawn[0]) == 10 and drawn[0] == drawn[1] == drawn[2]
    assert len(names(choose_turns(unsure, 40))) == 40


def test_buttons_and_labelled_turns_are_chosen_only_as_checks():
    chats = [chat("button", "/affirm"), chat("empty", " "), chat("new", "hi")]
    chats += [
        chat("done", "ok", sentiment="neutral"),
        chat("llm", "ok", sentiment="neutral", labelled_by="llm:a"),
    ]
    assert names(choose_turns(chats, 10)) == {"new"}
    assert names(choose_turns(chats, 10, checks=1)) == {"new", "done"}
