"""The starting point: six layers of a multilingual encoder, cut down to English and Chinese."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable

import torch
from tokenizers import Tokenizer, normalizers
from transformers import AutoModel, AutoTokenizer

from rasa_ssa.training.camil import CamilConfig
from rasa_ssa.training.network import Network
from rasa_ssa.training.transformer import TransformerEncoder

BASE_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, SERVER_LAYERS = 6, 1
POSITIONS = 128
SPECIAL_PIECES = 4  # <s>, <pad>, </s> and <unk> come first

_HAN = "\u4e00-\u9fff"
_SYMBOLS = "\u2000-\u2bff\u3000-\u303f\ufe0f\uff00-\uff65\U0001f000-\U0001faff"
# Always kept, so that no English, Chinese or emoji is unknown. Other Latin letters are kept so that the
# network can see, and learn, that a text is in another language.
_SINGLE = re.compile(f"▁|▁?[!-~\u00a1-\u024f{_HAN}{_SYMBOLS}]")
_CHINESE = re.compile(f"▁?[{_HAN}]+")
_SUPPORTED = re.compile(f"▁?[!-~{_HAN}{_SYMBOLS}]+")
_CHINESE_WORDS = 6000


def pruned_tokenizer(texts: Iterable[str]) -> tuple[Tokenizer, list[int]]:
    """A lower-casing tokenizer with only the pieces that English and Chinese need, and their former ids."""
    full: Tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL).backend_tokenizer
    full.no_padding()
    full.no_truncation()
    full.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    used = {index for encoding in full.encode_batch(list(texts)) for index in encoding.ids}
    data = json.loads(full.to_str())
    pieces = data["model"]["vocab"]  # likeliest first
    chinese = [i for i, (piece, _) in enumerate(pieces) if len(piece) > 1 and _CHINESE.fullmatch(piece)]
    kept = {*range(SPECIAL_PIECES), *chinese[:_CHINESE_WORDS]}
    kept |= {index for index in used if index < len(pieces) and _SUPPORTED.fullmatch(pieces[index][0])}
    kept |= {i for i, (piece, _) in enumerate(pieces) if _SINGLE.fullmatch(piece) and piece == piece.lower()}
    ids = sorted(kept)
    data["model"]["vocab"] = [pieces[index] for index in ids]
    data["added_tokens"] = []  # or a customer's "<s>" would be read as the mark itself
    return Tokenizer.from_str(json.dumps(data)), ids


def base_network(texts: Iterable[str]) -> Network:
    """The base model's lowest layers, under an untrained CAMIL."""
    tokenizer, ids = pruned_tokenizer(texts)
    bert = AutoModel.from_pretrained(BASE_MODEL)
    width, embeddings = bert.config.hidden_size, bert.embeddings
    sizes = {"vocabulary": len(ids), "width": width, "layers": LAYERS, "server_layers": SERVER_LAYERS}
    sizes |= {"heads": bert.config.num_attention_heads, "positions": POSITIONS}
    encoder = {"kind": TransformerEncoder.kind, **sizes}
    network = Network.create(tokenizer, encoder, CamilConfig(width, dropout=0.1), signals=True)
    segment = embeddings.token_type_embeddings.weight[0]
    weights = {
        "words.weight": embeddings.word_embeddings.weight[ids],
        "positions.weight": embeddings.position_embeddings.weight[:POSITIONS] + segment,
        "norm.weight": embeddings.LayerNorm.weight,
        "norm.bias": embeddings.LayerNorm.bias,
        "server.weight": torch.eye(width),
        "server.bias": torch.zeros(width),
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
            weights[f"{place}.{name}.weight"] = torch.cat([part.weight for part in parts]).t()
            weights[f"{place}.{name}.bias"] = torch.cat([part.bias for part in parts])
    network.encoder.load_state_dict(weights)
    return network
