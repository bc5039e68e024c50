import json
from collections import Counter

import pytest

from rasa_ssa.guide.importing.reviews import ImportOptions, Source, read_reviews


@pytest.fixture
def read(tmp_path):
    def read_files(files, **options):
        for name, content in files.items():
            lines = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
            (tmp_path / name).write_text(lines, encoding="utf-8")
        read_files.tally = Counter()
        sources = [Source(tmp_path / name, ImportOptions(**options)) for name in files]
        return list(read_reviews(sources, read_files.tally, food_only=True))

    return read_files
