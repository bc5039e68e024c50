"""The files of a model folder, and the checks that a folder is whole."""

from __future__ import annotations

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError

FORMAT_VERSION = 2
BUNDLED = Path(__file__).parent / "bundled"

CONFIG = "config.json"
TOKENIZER = "tokenizer.json"
ENCODER_GRAPH = "encoder.onnx"
CUSTOMER_GRAPH = "customer.onnx"  # only a `pretrained` model has it
STEP_GRAPH = "step.onnx"
STEP_WEIGHTS = "step.safetensors"
CARD = "README.md"
CHECKED_FILES = (TOKENIZER, ENCODER_GRAPH, CUSTOMER_GRAPH, STEP_GRAPH, STEP_WEIGHTS)

# What the step graph says about a turn besides its sentiment, in order.
SIGNALS = ("anger", "request")

# Which server turns a customer turn may read. They give the paper's CAMIL-s, CAMIL-r and CAMIL-full.
EARLIER, LATER, BOTH = "earlier", "later", "both"


@dataclass(frozen=True)
class ModelConfig:
    """The contents of `config.json`."""

    encoder: dict[str, Any]
    """The encoder's kind and sizes."""
    network: dict[str, Any]
    """The settings of the network above the encoder."""
    signals: bool = False
    """Whether the model learned `SIGNALS`. If not, the bundled model supplies anger and request."""
    causes: bool = False
    """Whether the model learned which server turn set a customer off. If not, no clue is reported."""
    customer_tokens: int = 128
    server_tokens: int = 48
    prior: tuple[float, float, float] = (0.25, 0.5, 0.25)
    """The satisfaction before the customer has said anything."""
    sentiment_offsets: tuple[float, ...] = (0.0, 0.0, 0.0)
    satisfaction_offsets: tuple[float, ...] = (0.0, 0.0, 0.0)
    """What calibration adds to the logits. The step graph has them built in."""
    thresholds: dict[str, float] = field(default_factory=dict)
    """The escalation thresholds that suit this model, by rule. A user's config overrides them."""
    calm_alone: float = 0.0
    """A short message is scored without the exchange before it, if its negative score is then under this."""
    bundled_escalation: bool = False
    """Whether the rules read the bundled model's opinion, because this one was not shown to escalate better.

    With `signals`, the step graph gives that opinion as its last six scores.
    """
    checksums: dict[str, int] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION

    @property
    def whole_words(self) -> bool:
        """Whether the tokenizer knows whole words, and not pieces, so that Chinese must be split first."""
        return bool(self.encoder["kind"] != "pretrained")

    @property
    def joint(self) -> bool:
        """Whether the encoder reads a message together with the exchange before it, and sees capitals."""
        return not self.whole_words and self.format_version >= 2

    @property
    def files(self) -> list[str]:
        return [
            name for name in CHECKED_FILES if name != CUSTOMER_GRAPH or self.encoder["kind"] == "pretrained"
        ]

    @property
    def clues(self) -> str:
        """Which server turns the network reads for a customer turn."""
        return str(self.network.get("clues", EARLIER))


def write_config(folder: Path, config: ModelConfig) -> None:
    """Write the config, with the checksums of the other files. Call it last."""
    checksums = {name: _checksum(folder / name) for name in config.files}
    text = json.dumps({**asdict(config), "checksums": checksums}, indent=2)
    (folder / CONFIG).write_text(text + "\n", encoding="utf-8")


def checked_config(folder: Path) -> ModelConfig:
    """A model's config, once its files are found to be whole.

    Raises:
        SsaError: The folder is missing, damaged, or from a newer release.
    """
    config = _read_config(folder)
    for name in config.files:
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if _checksum(folder / name) != config.checksums.get(name):
            raise _damaged(folder, f"{name} is cut short or changed (its checksum differs from {CONFIG})")
    return config


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())


def _read_config(folder: Path) -> ModelConfig:
    if not (folder / CONFIG).is_file():
        problem = f"it has no {CONFIG}" if folder.is_dir() else "there is no such folder"
        raise SsaError(f"{folder} is not a model folder: {problem}. Name one that `rasa-ssa train` wrote.")
    try:
        data = json.loads((folder / CONFIG).read_bytes())
        if data["format_version"] > FORMAT_VERSION:
            raise SsaError(
                f"The model in {folder} has format version {data['format_version']}, and this release reads "
                f"up to {FORMAT_VERSION}. Upgrade rasa-ssa."
            )
        return ModelConfig(**data)
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, f"{CONFIG} is not a model config ({error!r})") from error


def _damaged(folder: Path, problem: str) -> SsaError:
    fix = "Reinstall rasa-ssa" if folder == BUNDLED else "Copy the folder again, or retrain"
    return SsaError(f"The model in {folder} is damaged: {problem}. {fix}.")
