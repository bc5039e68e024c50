"""Accuracy of the guide, its ablations and its peers.

python -m benchmarks.guide.accuracy DATA [--part dev]
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean

import click

from benchmarks.guide import gold
from benchmarks.guide.baselines import NearestNoun, ParseOnly
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.mining.filter import split_sentences
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.mine import Miner, Passage
from rasa_ssa.guide.scoring.cluster import Clusters
from rasa_ssa.guide.scoring.opinions import Judge
from rasa_ssa.tables import read_rows
from recipes.guide import corpora

# For each text and aspect, how strongly a system finds an opinion (0 to 1), and its score from 1 to 5.
Leanings = list[dict[str, tuple[float, float]]]
Peer = Callable[[list[str]], Leanings]
System = Callable[[list[str]], gold.Scored]
MEASURES = ["CEBaB F1", "category F1", "polarity, found", "polarity, all", "recall", "precision", "pair F1"]
PRESENCE_THRESHOLDS = [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
PRAISE_THRESHOLDS = [2.2, 2.6, 3.0, 3.4, 3.8]


def vader(lexicon: Lexicon) -> Peer:
    """Each aspect that a sentence names takes the sentence's sentiment."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()

    def score(text: str) -> dict[str, tuple[float, float]]:
        scores = {}
        for sentence in split_sentences(text):
            compound = analyzer.polarity_scores(sentence.text)["compound"]
            for word in sentence.text.lower().split():
                topic = lexicon.topic(word := word.strip(".,!?;:()\"'"))
                if aspect := lexicon.aspects.topics.get(topic or "") or lexicon.aspects.implies.get(word):
                    scores[aspect] = abs(compound), 3.01 + 2 * compound
        return scores

    return lambda texts: [score(text) for text in texts]


def _leaning(negative: float, positive: float) -> tuple[float, float]:
    return negative + positive, 1 + 4 * positive / (negative + positive)


def tfidf(data: Path) -> Peer:
    """Word 1-2-grams and a logistic regression for each aspect, on the same open labels."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    models = {}
    for aspect in ("food", "service", "atmosphere", "noise", "price"):
        examples = corpora.mams(data) if aspect == "price" else gold.cebab(data, "train")
        texts, labels = zip(
            *((e.text, e.labels[aspect]) for e in examples if aspect in e.labels), strict=True
        )
        regression = LogisticRegression(C=10, max_iter=300, class_weight="balanced")
        models[aspect] = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), regression).fit(
            texts, labels
        )

    def score(texts: list[str]) -> Leanings:
        # The classes are in alphabetical order: absent, negative, positive.
        found = {aspect: model.predict_proba(texts) for aspect, model in models.items()}
        return [{aspect: _leaning(*found[aspect][i][1:]) for aspect in found} for i in range(len(texts))]

    return score


def model_alone(miner: Miner) -> Peer:
    """The passage model's verdicts without the rules. Of several passages, the surest one counts."""

    def score(passages: list[Passage] | None) -> dict[str, tuple[float, float]]:
        verdicts = (verdict for passage in passages or [] for verdict in passage.verdicts or [])
        ranked = sorted(verdicts, key=lambda verdict: verdict.negative + verdict.positive)
        return {verdict.aspect: _leaning(verdict.negative, verdict.positive) for verdict in ranked}

    return lambda texts: [score(passages) for passages in miner.mine(texts)]


def _decided(leanings: Leanings, presence: float, praise: float) -> gold.Scored:
    return [
        {aspect: 3 + score - praise for aspect, (chance, score) in each.items() if chance >= presence}
        for each in leanings
    ]


def tuned(peer: Peer, data: Path) -> System:
    """With thresholds for an opinion and for praise chosen on the dev sets, as the guide's weights were."""
    cebab, semeval = gold.cebab(data, "dev"), gold.semeval(data, "dev")
    on_cebab, on_semeval = (peer([example.text for example in examples]) for examples in (cebab, semeval))

    def merit(thresholds: tuple[float, float]) -> float:
        figures = gold.semeval_measures(semeval, _decided(on_semeval, *thresholds))
        cebab_f1 = gold.cebab_f1(cebab, _decided(on_cebab, *thresholds))
        return fmean([cebab_f1, figures["category F1"], figures["polarity, all"]])

    best = max(product(PRESENCE_THRESHOLDS, PRAISE_THRESHOLDS), key=merit)
    return lambda texts: _decided(peer(texts), *best)


def report_sizes(data: Path, part: str, systems: dict[str, System]) -> None:
    """How far scores lie from the stars that the writers gave, over the aspects that a system scored."""
    rated = [review for review in corpora.cebab(data, part) if review["rating"]]
    oceana = gold.oceana(data, part)
    columns = [
        f"{name} {measure}" for name in ("CEBaB", "Oceana") for measure in ("error", "balanced error", "r")
    ]
    click.echo(f"\n| System | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, system in systems.items():
        scored = zip(rated, system([review["text"] for review in rated]), strict=True)
        overall = [(fmean(scores.values()), review["rating"]) for review, scores in scored if scores]
        scored = zip(oceana, system([text for text, _ in oceana]), strict=True)
        by_aspect = [(scores[a], stars[a]) for (_, stars), scores in scored for a in stars if a in scores]
        cells = [*gold.size_measures(overall), *gold.size_measures(by_aspect)]
        click.echo(f"| {name} | {' | '.join(f'{cell:.3f}' for cell in cells)} |")


def _aspect_scores(miner: Miner, judge: Judge, texts: list[str]) -> gold.Scored:
    return [judge.analyze(passages or []).aspects for passages in miner.mine(texts)]


def pairs(judge: Judge, passages: list[Passage] | None) -> list[tuple[gold.Span, gold.Span]]:
    """The topic and the opinion of each phrase in the result that names both."""
    phrases = (opinion.phrase for opinion in judge.analyze(passages or []).opinions)
    return [(p.topic_span, p.word_span) for p in phrases if p and p.topic not in ("", "he", "she")]


def wrong_cases(path: Path, system: System) -> list[str]:
    cases = [row.values for row in read_rows(path)]
    return [
        f"{case['text']} {scores}"
        for case, scores in zip(cases, system([case["text"] for case in cases]), strict=True)
        if (scores and not case["expect"])
        or not all(low <= scores.get(aspect, 0) <= high for aspect, (low, high) in case["expect"].items())
    ]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--part", type=click.Choice(["dev", "test"]), default="test", show_default=True)
@click.option(
    "--cases", type=click.Path(exists=True, path_type=Path), help="Texts with expected score ranges."
)
def main(data: Path, part: str, cases: Path | None) -> None:
    cebab, semeval, aste = gold.cebab(data, part), gold.semeval(data, part), gold.aste(data, part)
    texts = [example.text for example in (*cebab, *semeval)]
    lexicon = Lexicon(Aspects.load())
    judge = Judge.bundled(lexicon)
    names = lexicon.aspects.names
    seeds = Aspects(names, {name: name for name in names}, senses=lexicon.aspects.senses)
    click.echo(f"| System | {' | '.join(MEASURES)} |\n|{'---|' * (len(MEASURES) + 1)}")

    def report(name: str, scored: gold.Scored, pair_f1: float | None = None) -> None:
        figures = gold.semeval_measures(semeval, scored[len(cebab) :])
        cells = [gold.cebab_f1(cebab, scored[: len(cebab)]), *figures.values(), pair_f1]
        click.echo(f"| {name} | {' | '.join('' if cell is None else f'{cell:.3f}' for cell in cells)} |")

    miners = {
        "NB": Miner(lexicon, use_model=False, extractor=NearestNoun),
        "LING": Miner(lexicon, use_model=False, extractor=ParseOnly),
        "COMB": Miner(lexicon, use_model=False),
        "Default": Miner(lexicon),
    }
    peers = {
        "VADER": vader(lexicon),
        "TF-IDF": tfidf(data),
        "Passage model alone": model_alone(miners["Default"]),
    }
    systems = {name: tuned(peer, data) for name, peer in peers.items()}
    for name, system in systems.items():
        report(name, system(texts))
    for name, miner in miners.items():
        systems[name] = partial(_aspect_scores, miner, judge)
        mined, sentences = miner.mine(texts), miner.mine([sentence.text for sentence in aste])
        judges = {name: judge}
        if name != "Default":
            judges[f"{name}, listed topics only"] = Judge(Clusters(lexicon.aspects), judge.scores)
            judges[f"{name}, no clustering"] = Judge(Clusters(seeds), judge.scores)
        for label, each in judges.items():
            pair_f1 = gold.pair_f1(aste, [pairs(each, passages) for passages in sentences])
            report(label, [each.analyze(passages or []).aspects for passages in mined], pair_f1)
    report_sizes(
        data, part, {name: systems[name] for name in ("VADER", "Passage model alone", "COMB", "Default")}
    )
    if cases:
        wrong = wrong_cases(cases, systems["Default"])
        click.echo("\n".join([f"\nCases wrong: {len(wrong)}", *wrong]))


if __name__ == "__main__":
    main()
