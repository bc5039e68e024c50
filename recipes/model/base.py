"""The starting point: six layers of a multilingual encoder, with the words of twelve languages."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterable

import torch
from tokenizers import Regex, Tokenizer, normalizers
from transformers import AutoModel, AutoTokenizer

from rasa_ssa.training.model.network import CamilConfig, TransformerEncoder
from rasa_ssa.training.model.trainable import Network

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, SERVER_LAYERS = 6, 3
CUSTOMER_TOKENS, SERVER_TOKENS = 128, 28
_SPECIAL_PIECES = 4  # <s>, <pad>, </s> and <unk> come first

# The letters of each script as our languages use them, and how many of its likeliest pieces are kept.
_SCRIPTS = {
    "[!-~¡¿ßà-ïñ-öù-üœ’]": 42_000,
    "[а-яё]": 9000,
    "[\u0621-\u0652،؟]": 5000,
    "[\u3040-\u30ff\u4e00-\u9fff]": 18_000,
    "[\uac00-\ud7a3\u1100-\u11ff]": 4000,
}
# Kept whatever their rank, so that any Latin-script word can be spelled out.
_SINGLE = re.compile(
    "▁|▁?[!-~\u00a1-\u024f\u0400-\u045f\u0600-\u0669\u1100-\u11ff\u1ea0-\u1ef9\u2000-\u2bff\u3000-\u30ff"
    "\u4e00-\u9fff\uac00-\ud7a3\uff00-\uff65\U0001f000-\U0001faff]"
)
_EMOJI = [*range(0x2600, 0x27C0), *range(0x1F300, 0x1FB00)]
_SKIN_TONES_AND_JOINERS = "[\U0001f3fb-\U0001f3ff\ufe0f\u200d]"
# The base model knows few emoji. Each starts as the words that it stands for, or else as its Unicode name.
_MEANINGS = {
    "🖕": "fuck idiot",
    "🤬😡😠👿💢😤": "angry furious",
    "💩🤮🤢🤡": "shit disgusting",
    "👎": "bad useless",
    "🙄😒🤦😑": "annoying ridiculous",
    "😞😔☹🙁😕😩😫😢😭": "sad disappointed",
    "👍👌": "good thanks",
    "😊🙂😀😃😄😁🥰😍❤🤗🎉👏🙌": "happy great",
    "🙏": "please thanks",
}


def _vocabulary(texts: Iterable[str]) -> tuple[Tokenizer, list[list[int]]]:
    """A lower-casing tokenizer, and for each of its pieces the base model's ids whose mean it starts as."""
    full: Tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL).backend_tokenizer
    full.no_padding()
    full.no_truncation()
    data = json.loads(full.to_str())
    # A piece that comes in two cases gets the likelier one's vector, which keeps German nouns whole.
    pieces: dict[str, tuple[float, list[int]]] = {}
    ranked = sorted(
        enumerate(data["model"]["vocab"][_SPECIAL_PIECES:-1], _SPECIAL_PIECES), key=lambda p: -p[1][1]
    )
    for index, (piece, score) in ranked:
        pieces.setdefault(piece.lower(), (score, [index]))
    meanings = {emoji: words for group, words in _MEANINGS.items() for emoji in group}
    for emoji in map(chr, _EMOJI):
        words = meanings.get(emoji) or (emoji not in pieces and unicodedata.name(emoji, "").lower())
        if words:
            pieces[emoji] = (-10.0, full.encode(words, add_special_tokens=False).ids)
            pieces.pop(f"▁{emoji}", None)

    def tokenizer_of(kept: Iterable[str]) -> Tokenizer:
        vocabulary = [
            *data["model"]["vocab"][:_SPECIAL_PIECES],
            *([piece, round(pieces[piece][0], 2)] for piece in kept),
        ]
        # Without added tokens, or a customer's "<s>" would be read as the mark itself.
        tokenizer = Tokenizer.from_str(
            json.dumps({**data, "added_tokens": [], "model": {**data["model"], "vocab": vocabulary}})
        )
        plain = normalizers.Replace(Regex(_SKIN_TONES_AND_JOINERS), "")
        tokenizer.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase(), plain])
        return tokenizer

    used = {piece for encoding in tokenizer_of(pieces).encode_batch(list(texts)) for piece in encoding.tokens}
    wanted = set(filter(_SINGLE.fullmatch, pieces))
    for letters, count in _SCRIPTS.items():
        of_script = list(filter(re.compile(f"▁?{letters}+").fullmatch, pieces))
        wanted |= {*of_script[:count], *used.intersection(of_script)}
    kept = [piece for piece in pieces if piece in wanted]
    return tokenizer_of(kept), [
        *([index] for index in range(_SPECIAL_PIECES)),
        *(pieces[piece][1] for piece in kept),
    ]


def base_network(texts: Iterable[str]) -> Network:
    """The base model's lowest layers, under an untrained CAMIL. It knows every piece that `texts` use."""
    tokenizer, ids = _vocabulary(texts)
    bert = AutoModel.from_pretrained(BASE_MODEL)
    width, embeddings = bert.config.hidden_size, bert.embeddings
    sizes = {"vocabulary": len(ids), "width": width, "layers": LAYERS, "server_layers": SERVER_LAYERS}
    sizes |= {"heads": bert.config.num_attention_heads, "positions": CUSTOMER_TOKENS}
    encoder = {"kind": TransformerEncoder.kind, **sizes}
    network = Network.create(
        tokenizer,
        encoder,
        CamilConfig(width, dropout=0.1),
        signals=True,
        causes=True,
        customer_tokens=CUSTOMER_TOKENS,
        server_tokens=SERVER_TOKENS,
    )
    segment = embeddings.token_type_embeddings.weight[0]
    weights = {
        "words.weight": torch.stack([embeddings.word_embeddings.weight.data[one].mean(0) for one in ids]),
        "positions.weight": embeddings.position_embeddings.weight[:CUSTOMER_TOKENS] + segment,
        "norm.weight": embeddings.LayerNorm.weight,
        "norm.bias": embeddings.LayerNorm.bias,
        "capitals": network.encoder.capitals,
        "customer.speakers": network.encoder.customer.speakers,
    }
    for number, layer in enumerate(bert.encoder.layer[:LAYERS]):
        place = f"layers.{number}" if number < SERVER_LAYERS else f"customer.layers.{number - SERVER_LAYERS}"
        attention = layer.attention
        sources = {
            "query_key_value": [attention.self.query, attention.self.key, attention.self.value],
            "attended": [attention.output.dense],
            "attention_norm": [attention.output.LayerNorm],
            "up": [layer.intermediate.dense],
            "down": [layer.output.dense],
            "output_norm": [layer.output.LayerNorm],
        }
        for name, parts in sources.items():
            weights[f"{place}.{name}.weight"] = torch.cat([part.weight for part in parts])
            weights[f"{place}.{name}.bias"] = torch.cat([part.bias for part in parts])
    network.encoder.load_state_dict(weights)
    return network
