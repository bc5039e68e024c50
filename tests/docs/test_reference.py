from docs.write_reference import PAGE, commands, reference
from tests.support.manual import PAGES


def test_the_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "Run `make reference`."


def test_every_command_is_also_explained_outside_the_reference():
    manual = " ".join(page.read_text(encoding="utf-8") for page in PAGES if page != PAGE)
    # A group's table lists its commands by their last word.
    assert [
        name for name, _ in commands() if name not in manual and f"`{name.split()[-1]}" not in manual
    ] == []
