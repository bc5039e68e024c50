"""Learn the bundled word scores, offsets and topics from the open data.

python -m recipes.guide.learn DATA
"""

from __future__ import annotations

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import click
from ruamel.yaml import YAML

from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.english.forms import terms
from rasa_ssa.guide.mining.lexicon import BUNDLED_TABLES, Lexicon
from rasa_ssa.guide.mining.mine import Miner
from rasa_ssa.guide.scoring.offsets import CON, PRO, RatedWord
from rasa_ssa.guide.scoring.opinions import Judge
from recipes.guide import corpora

MIN_COMMON_COUNT = 3


def priors() -> dict[str, Any]:
    """The model-written starting point, in the form of the bundled tables."""
    written = YAML(typ="safe").load(Path(__file__).with_name("priors.yml"))

    def table(name: str) -> dict[str, float]:
        return {word: score for score, words in written[name].items() for word in terms(words)}

    kinds = ("verbs_of_object", "verbs_of_subject", "nouns")
    return {
        "scores": {word: s for name in ("adjectives", "idioms", *kinds) for word, s in table(name).items()},
        "adverbs": table("adverbs"),
        "negation": written["negation"],
        **{kind: sorted(table(kind)) for kind in kinds},
        "not_topics": sorted(set(terms(written["not_topics"]))),
        "topics": {},
        "widows": {},
    }


def common_words(texts: list[str]) -> list[str]:
    """Everyday words. Counting only lower-case uses leaves out names."""
    counts = Counter(word for text in texts for word in set(re.findall(r"\b[a-z]+\b", text)))
    return sorted(word for word, count in counts.items() if count >= MIN_COMMON_COUNT)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    reviews = corpora.cebab(data, "train")
    sentences = corpora.mams_texts(data)
    unedited = [review["text"] for review in reviews if review["original"]]
    tables = priors() | {
        "common": common_words(unedited + sentences + [e.text for e in corpora.dynasent(data)])
    }
    lexicon = Lexicon(Aspects.load(), tables)
    judge = Judge.bundled(lexicon)
    mined = Miner(lexicon, use_model=False).mine([review["text"] for review in reviews] + sentences)

    # CEBaB holds several edits of each review. A phrase that they share counts once.
    uses: set[tuple[str, str, RatedWord]] = set()
    pairs = set()
    for index, passages in enumerate(mined):
        review = reviews[index] if index < len(reviews) else {"id": str(index), "rating": None}
        source = review["id"].partition("_")[0]
        for phrase in (phrase for passage in passages or () for phrase in passage.phrases):
            if phrase.topic and phrase.word in lexicon.opinion_words:
                pairs.add((source, judge.clusters.head(phrase.topic), phrase.word))
            if review["rating"]:
                # People's positive and negative aspect labels stand in for the paper's pros and cons.
                label = review["aspects"].get(judge.clusters.aspect(phrase.topic, phrase.word))
                side = {corpora.POSITIVE: PRO, corpora.NEGATIVE: CON}.get(label)
                known = judge.scores.of_phrase(phrase, {})
                disputed = side and known and abs(known - 3) > 0.5 and (known > 3) != (side == PRO)
                if not disputed and (use := judge.scores.use(phrase, review["rating"], side)):
                    uses.add((source, phrase.text, use))

    rated = {(review["id"].partition("_")[0], review["rating"]) for review in reviews if review["rating"]}
    counted = Counter(use for _, _, use in uses if use.word not in lexicon.sense_words - lexicon.adjectives)
    scores = judge.scores.refined(counted, Counter(stars for _, stars in rated))
    clusters = judge.clusters.refined(Counter(pair[1:] for pair in pairs))
    tables |= {"scores": scores.words, "adverbs": scores.adverbs, "negation": scores.negation}
    tables |= {"topics": clusters.topics, "widows": clusters.widows}
    lines = [f"{json.dumps(name)}: {json.dumps(table, sort_keys=True)}" for name, table in tables.items()]
    BUNDLED_TABLES.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    click.echo(f"{len(scores.words)} words, {len(clusters.topics)} new topics: {BUNDLED_TABLES}")


if __name__ == "__main__":
    main()
