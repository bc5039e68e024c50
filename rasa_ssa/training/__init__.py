"""The network in torch, and how it is fitted and exported. Nothing at serving time imports this."""

from importlib.util import find_spec

from rasa_ssa.common.errors import SsaError

if _missing := [name for name in ("torch", "onnx", "safetensors") if not find_spec(name)]:
    raise SsaError(
        f"Training needs {', '.join(_missing)}. Add the extra: uv pip install '/path/to/rasa-ssa[train]'"
    )
