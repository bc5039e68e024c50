"""The labelling page, from single keys to the labels that `train` reads."""

from playwright.sync_api import expect

from rasa_ssa.dialogues.files import read_dialogues

MARKUP = "<img src=x onerror=alert(1)> that is not what I asked"


def test_single_keys_label_turns_and_none_is_lost_in_an_outage(scene):
    scene.asking("hello there", MARKUP, "is anybody reading this", "fine then")
    agent = scene.agent()
    page = agent.page
    page.goto(f"{scene.server.url}/desk/label/")
    graded = page.locator(".graded .bubble")

    def press(*keys):
        text = graded.inner_text()
        for key in keys:
            page.keyboard.press(key)
        return text

    first = press("3", "ArrowLeft", "p")  # a slip, put right
    page.route("**/api/grade", lambda route: route.abort())
    second = press("a", "h", "8")
    expect(page.locator("#trouble")).to_contain_text("Not saved yet")
    page.unroute("**/api/grade")
    expect(page.locator("#count")).to_have_text("Labelled: 2")
    expect(page.locator("#trouble")).to_have_count(0)

    chats = read_dialogues([scene.server.desk.settings.database])
    turns = [turn for chat in chats for turn in chat.turns if turn.labelled_by == agent.api.name]
    assert sorted(
        (turn.written_grade, turn.sentiment, turn.anger, turn.request, turn.text) for turn in turns
    ) == [
        ("8", "negative", True, True, second),
        ("P", "positive", False, False, first),
    ]
    assert all(turn.at_random is not None for turn in turns)
