import subprocess
import sys


def test_the_command_line_starts_without_a_heavy_library():
    code = "import sys, rasa_ssa.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "click" in loaded
    assert not {"numpy", "onnxruntime", "rasa", "rich", "spacy", "sqlalchemy", "torch"} & set(loaded)
