"""Decks, imported and rendered by Anki itself."""

import re
import time

import pytest
from anki.collection import Collection
from export_readers import images, import_anki, visible

import byhand
from byhand.api.export import OTHER_ANKI_SEED

COUNTS = {"tp": 5, "fp": 2, "fn": 4, "tn": 8}
# With the GUIDs that release 0.1.0 gave them.
RELEASED_CARDS = [
    ("precision-recall-f1", COUNTS, "written", "ylk;Xjeq[C"),
    (
        "precision-recall-f1",
        {"tp": 5, "fp": 2, "fn": 4, "tn": 8, "zero_division": "undefined"},
        "multiple-choice",
        "H_U;Roq^s",
    ),
    ("softmax", {"logits": ["0.5", "1/3", 2], "target": 1}, "faded", "gI):%z),P|"),
    (
        "convolution",
        {"input": [[1, 2, 0, 1], [0, 1, 3, 1], [2, 2, 1, 0], [1, 0, 0, 2]], "kernel": [[1, 0], [2, -1]]},
        "written",
        "u1?Ji#9aiv",
    ),
]


@pytest.fixture
def collection(tmp_path):
    opened = Collection(str(tmp_path / "collection.anki2"))
    yield opened
    opened.close()


@pytest.fixture
def load(collection, tmp_path, monkeypatch):
    """Exports a deck, a minute after the last one, and imports it."""
    clock = [time.time()]
    monkeypatch.setattr("byhand.exports.anki.time", lambda: clock[0])

    def export_and_import(source, **settings):
        clock[0] += 60
        return import_anki(collection, byhand.export(source, tmp_path / "deck.apkg", **settings).path)

    return export_and_import


def test_a_card_asks_on_the_front_and_answers_on_the_back(load):
    (card,) = load("precision-recall-f1", given=COUNTS)
    assert "TP=5" in visible(card.question())
    assert "0.714" not in card.question()
    assert "Precision: 0.7143" in visible(card.answer())
    assert r"\[P=\frac{5}{5+2}=0.714286\]" in card.answer()
    assert card.note().tags == ["byhand::precision-recall-f1"]


def test_importing_a_rebuilt_deck_gives_the_same_cards_once(load, collection):
    first = [(card.id, card.answer()) for card in load(["softmax", "k-means"], variants=3)]
    note_types, decks = len(collection.models.all()), len(collection.decks.all())
    assert len(first) == 6
    assert [(card.id, card.answer()) for card in load(["softmax", "k-means"], variants=3)] == first
    assert (len(collection.models.all()), len(collection.decks.all())) == (note_types, decks)


def test_a_corrected_note_is_updated_and_keeps_its_history(load, collection):
    (card,) = load("precision-recall-f1", given=COUNTS)
    collection.sched.set_due_date([card.id], "5")
    due = collection.get_card(card.id).due
    (corrected,) = load("precision-recall-f1", given=COUNTS, places=2, title="Renamed")
    assert (corrected.id, corrected.due) == (card.id, due)
    assert "Precision: 0.71;" in visible(corrected.answer())


def test_more_variants_or_another_seed_add_cards(load):
    assert len(load("softmax", variants=2)) == 2
    assert len(load("softmax", variants=3)) == 3
    assert len(load("softmax", variants=3, seed=1)) == 6


def test_cards_come_in_the_order_of_the_papers(load, tmp_path):
    settings = {"variants": 3, "seed": 5, "style": "multiple-choice"}
    papers = byhand.sheet(["accuracy", "f-beta"], tmp_path / "papers", format="md", **settings).record.papers
    questions = [question for paper in papers for question in paper.questions]
    for card, question in zip(load(["accuracy", "f-beta"], **settings), questions, strict=True):
        assert all(
            f"{option.letter}. {option.key}" in visible(card.question())
            for option in question.parts[0].options
        )
        assert (
            visible(card.note()["Answer"])
            == f"{question.parts[0].key}. {question.parts[0].boxes[0].right.key}"
        )


def test_every_topic_renders_with_its_figures(load, collection):
    topics = [topic.id for topic in byhand.list_topics()]
    cards = load(topics, variants=1)
    assert len(cards) == len(topics)
    assert all("Find" in card.question() and "Step 1." in card.answer() for card in cards)
    assert any(images(card.answer()) for card in cards)
    check = collection.media.check()
    assert (list(check.missing), list(check.unused)) == ([], [])


@pytest.mark.parametrize(
    "label",
    [
        "<s>",
        "R&D_1",
        "{{Answer}}",
        "{{c1::x}}",
        "[sound:a.mp3]",
        "[latex]x[/latex]",
        "[$]x[/$]",
        "[[type:x]]",
    ],
)
def test_a_label_stays_text(load, collection, label):
    (card,) = load("knn", given={"points": [[0, 0], [5, 5]], "labels": [label, "b"], "query": [1, 1], "k": 1})
    assert label in visible(card.question())
    assert label in visible(card.answer().partition('class="answer"')[2])
    assert not card.answer_av_tags()
    assert "[[type:" not in card.answer()
    assert not collection.media.check().missing


def test_a_card_template_of_your_own_is_used_if_it_shows_the_question(load, tmp_path):
    (folder := tmp_path / "own/anki").mkdir(parents=True)
    (folder / "front.html").write_text("Week 1 {{Question}}", "utf-8")
    assert "Week 1 <p>" in load("accuracy", variants=1, templates=folder.parent)[0].question()
    (folder / "front.html").write_text("Week 1", "utf-8")
    with pytest.raises(byhand.InputError, match="must hold"):
        load("accuracy", variants=1, templates=folder.parent)


def exam_file(folder, text):
    (file := folder / "exam.toml").write_text(text, "utf-8")
    return file


@pytest.mark.parametrize("seed", [0, 7, OTHER_ANKI_SEED])
def test_a_deck_holds_other_problems_than_the_exam_unless_a_seed_is_typed(load, tmp_path, seed):
    # So few problems exist that any other stream meets the exam's.
    question = '[[question]]\ntopic = "accuracy"\ndifficulty = "easy"\ngiven = { tp = 3, fp = 1, fn = 2 }'
    file = exam_file(tmp_path, f"seed = {seed}\nvariants = 3\n{question}")
    done = byhand.export(file, tmp_path / "other.apkg", variants=30)
    assert done.seed == OTHER_ANKI_SEED
    assert re.fullmatch(r"Question 1 has [123] problems? left out, for being on the exam.", *done.notices)
    practice = [card.id for card in load(file, variants=30)]
    assert [card.id for card in load(file, variants=30)] == practice
    assert len(load(file, seed=seed)) == len(practice) + 3 > 3


@pytest.mark.parametrize("seed", ["", "seed = 7"])
def test_a_fixed_question_is_left_out_of_a_deck(load, tmp_path, seed):
    fixed = '[[question]]\ntopic = "accuracy"\ngiven = { tp = 3, fp = 1, fn = 2, tn = 9 }'
    file = exam_file(tmp_path, f'{seed}\nvariants = 2\n[[question]]\ntopic = "softmax"\ncount = 2\n{fixed}')
    assert [card.note().tags for card in load(file)] == [["byhand::softmax"]] * 4
    (notice,) = byhand.export(file, tmp_path / "a.apkg").notices
    assert notice.startswith("Question 3 is left out")
    file = exam_file(tmp_path, f"{seed}\n{fixed}")
    with pytest.raises(byhand.InputError, match="add --seed"):
        byhand.export(file, tmp_path / "none.apkg")
    assert not (tmp_path / "none.apkg").exists()
    assert byhand.export(file, tmp_path / "one.apkg", seed=1).questions == 1


def test_a_grid_is_blank_on_the_front_and_filled_on_the_back(load, tmp_path):
    given = 'given = { source = "ab", target = "b" }'
    (card,) = load(
        exam_file(tmp_path, f'[[question]]\ntopic = "edit-distance"\nask = ["d"]\n{given}'), seed=1
    )
    front, back = (re.findall("<td[^>]*>(.*?)</td>", card.note()[side]) for side in ("Question", "Answer"))
    assert (front[-6:], back) == (["0", "1", "1", "?", "2", "?"], ["0", "1", "1", "1", "2", "1"])


@pytest.mark.parametrize(("topic", "inputs", "style", "guid"), RELEASED_CARDS)
def test_a_card_is_known_as_release_0_1_0_knew_it(load, topic, inputs, style, guid):
    assert [card.note().guid for card in load(topic, given=inputs, style=style)] == [guid]
