"""Accuracy of the guide, its ablations and its peers.

python -m benchmarks.guide.accuracy DATA [--part dev]
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.guide import gold
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.mining.extract import COMB, LING, NB
from rasa_ssa.guide.mining.filter import split_sentences
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.mine import Miner, Passage
from rasa_ssa.guide.scoring.cluster import Clusters
from rasa_ssa.guide.scoring.opinions import Judge
from rasa_ssa.tables import read_rows
from recipes.guide import corpora

System = Callable[[list[str]], gold.Scored]
MEASURES = ["CEBaB F1", "category F1", "polarity, found", "polarity, all", "recall", "precision", "pair F1"]


def vader(lexicon: Lexicon) -> System:
    """Each aspect that a sentence names takes the sentence's sentiment."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()

    def score(text: str) -> dict[str, float]:
        scores = {}
        for sentence in split_sentences(text):
            for word in sentence.text.lower().split():
                topic = lexicon.topic(word := word.strip(".,!?;:()\"'"))
                if aspect := lexicon.aspects.topics.get(topic or "") or lexicon.aspects.implies.get(word):
                    scores[aspect] = 3.01 + 2 * analyzer.polarity_scores(sentence.text)["compound"]
        return scores

    return lambda texts: [score(text) for text in texts]


def tfidf(data: Path) -> System:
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

    def score(texts: list[str]) -> gold.Scored:
        found = {aspect: model.predict(texts) for aspect, model in models.items()}
        values = {corpora.POSITIVE: 4.0, corpora.NEGATIVE: 2.0}
        return [{a: values[found[a][i]] for a in found if found[a][i] in values} for i in range(len(texts))]

    return score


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

    report("VADER", vader(lexicon)(texts))
    report("TF-IDF", tfidf(data)(texts))
    for name, method in {"NB": NB, "LING": LING, "COMB": COMB, "Default": COMB}.items():
        miner = Miner(lexicon, method=method, use_model=name == "Default")
        mined, sentences = miner.mine(texts), miner.mine([sentence.text for sentence in aste])
        judges = {name: judge}
        if name != "Default":
            judges[f"{name}, listed topics only"] = Judge(Clusters(lexicon.aspects), judge.scores)
            judges[f"{name}, no clustering"] = Judge(Clusters(seeds), judge.scores)
        for label, each in judges.items():
            pair_f1 = gold.pair_f1(aste, [pairs(each, passages) for passages in sentences])
            report(label, [each.analyze(passages or []).aspects for passages in mined], pair_f1)
    if cases:
        wrong = wrong_cases(cases, lambda texts: [judge.analyze(p or []).aspects for p in miner.mine(texts)])
        click.echo("\n".join([f"\nCases wrong: {len(wrong)}", *wrong]))


if __name__ == "__main__":
    main()
