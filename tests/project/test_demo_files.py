import pytest

from rasa_ssa.project.demo import Demo
from rasa_ssa.project.processes import started


def test_the_files_with_customers_words_are_private_also_in_an_older_demos_folder(tmp_path):
    pytest.importorskip("rasa")
    (tmp_path / "trackers.db").write_bytes(b"kept")
    (tmp_path / "trackers.db").chmod(0o644)
    Demo(tmp_path, print)
    with started("A server", ["this"], tmp_path, tmp_path / "logs/rasa.log") as process:
        process.wait_until_done()
    for name in ("trackers.db", "logs/rasa.log", "logs/actions.log"):
        assert (tmp_path / name).stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "trackers.db").read_bytes() == b"kept" and (tmp_path / "logs/rasa.log").read_text()
