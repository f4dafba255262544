"""The evaluation topics: edge cases, refusals, long tables and draws."""

from fractions import Fraction

import pytest

import byhand
from byhand.catalogue import Catalogue
from byhand.errors import InputError
from byhand.sampling import Sampler
from byhand.trace.run import run

TOPICS = {name: topic for name, topic in Catalogue().all().items() if topic.area == "evaluation"}
BINARY = ["confusion-matrix", "accuracy", "precision-recall-f1", "f-beta", "specificity-mcc"]


def values(topic, **inputs):
    return {name: answer.value for name, answer in byhand.solve(topic, **inputs).answers.items()}


def table(tmp_path, header, rows):
    path = tmp_path / "data.csv"
    path.write_text("\n".join([header, *rows]), encoding="utf-8")
    return path


def test_label_spellings_are_one_class():
    assert values("confusion-matrix", y_true="1,0,1", y_pred="1.0,0.0,0.0") == {
        "tp": 1,
        "fp": 0,
        "fn": 1,
        "tn": 1,
    }


def test_f_beta_keeps_its_brackets():
    last = byhand.solve("f-beta", tp=3, fp=1, fn=2, beta=2).steps[-1]
    assert (last.substitution, last.exact) == ("(1+2^2)*0.75*0.6/(2^2*0.75+0.6)", "5/8")


def test_the_convention_does_not_reach_an_f_score_of_zero():
    assert values("f-beta", tp=0, fp=3, fn=2, beta=2, zero_division=1) == {"f_beta": 0}
    found = values("multiclass-f1", matrix="0,3;2,0", macro="f1-of-means", zero_division=1)
    assert found["macro_f1"] == found["weighted_f1"] == 0


@pytest.mark.parametrize(("macro", "exact"), [("mean-of-f1", "2/3"), ("f1-of-means", "3/4")])
def test_two_macro_f1s(macro, exact):
    example = byhand.solve("multiclass-f1", y_true="0,0,0,0,1,1", y_pred="0,0,1,1,1,1", macro=macro)
    assert example.answers["macro_f1"].exact == exact


@pytest.mark.parametrize(("rows", "corner"), [("true", "True ↓"), ("predicted", "Predicted ↓")])
def test_a_given_matrix_names_its_axes(rows, corner):
    assert corner in byhand.solve("multiclass-f1", matrix="5,1;2,7", labels="a,b", rows=rows).render("text")


def test_a_tie_counts_half():
    assert values("roc-auc", y_true="1,0,1,0", scores="3,3,5,1") == {"auc": 0.875}


def test_log_loss_of_probabilities_that_floats_cannot_hold():
    found = values("log-loss", y_true="1,0", probabilities=["1e-300", "0." + "9" * 30], base=2)
    assert found["log_loss"] == pytest.approx(165 * 3.321928094887362)


@pytest.mark.parametrize(
    ("topic", "inputs", "cause"),
    [
        ("accuracy", {"tp": 0, "fp": 0, "fn": 0, "tn": 0}, "no examples"),
        ("accuracy", {"tp": 1, "fp": 2, "fn": 3}, "tn"),
        ("confusion-matrix", {"y_true": "a,b", "y_pred": "b,b"}, "Which class is positive"),
        ("confusion-matrix", {"y_true": "1,0", "y_pred": "1"}, "lengths"),
        ("f-beta", {"tp": 1, "fp": 2, "fn": 3, "beta": -1}, "beta.*negative"),
        ("multiclass-f1", {"matrix": "1,2,3;4,5,6"}, "square"),
        ("multiclass-f1", {"matrix": "1,2;3,4", "labels": "a,b,c"}, "labels names 3"),
        ("multiclass-f1", {"matrix": "1,2;3,4", "labels": "a,A"}, "stands twice"),
        ("multiclass-f1", {"y_true": "a,b", "y_pred": "a,c", "labels": "a,b"}, "y_pred, item 2: 'c'"),
        ("multiclass-f1", {"y_true": range(500), "y_pred": range(500)}, "limit is 100"),
        ("cohens-kappa", {"matrix": "0,0;0,0"}, "no examples"),
        ("cohens-kappa", {"matrix": "1,2;3,4", "y_true": "a", "y_pred": "a"}, "not both"),
        ("roc-auc", {"y_true": "1,1", "scores": "0.2,0.3"}, "only one class"),
        ("roc-auc", {"y_true": "1,0", "scores": "1,2,3"}, "lengths"),
        ("average-precision", {"y_true": "0,0", "scores": "0.2,0.3"}, "needs a positive item"),
        ("log-loss", {"y_true": "1,0", "probabilities": "0.5,1"}, "item 2.*probability of 0"),
        ("log-loss", {"y_true": "1,0", "probabilities": "0.5,1.2"}, "at most 1"),
        ("regression-errors", {"y_true": "1,2,3", "y_pred": "1,2"}, "lengths"),
        ("ranking", {"rankings": "1,0;0,1", "k": 3}, "k is 3"),
        ("ranking", {"rankings": "1,2", "k": 1}, "at most 1"),
        ("ranking", {"rankings": "1,1;0,1", "k": 1, "total_relevant": "1,1"}, "query 1"),
        ("ranking", {"rankings": "1,1;0,1", "k": 1, "total_relevant": "4"}, "for each query"),
        ("ndcg", {"relevance": "3,1", "k": 3}, "k is 3"),
        ("ndcg", {"relevance": "3,1", "judged": "3,2", "k": 2}, "rank 2"),
    ],
)
def test_refusal_names_the_cause(topic, inputs, cause):
    with pytest.raises(InputError, match=cause):
        byhand.solve(topic, **inputs)


@pytest.mark.parametrize("repeats", [3, 300])
@pytest.mark.parametrize("topic", ["confusion-matrix", "precision-recall-f1", "roc-auc"])
def test_the_rare_label_is_the_stray_one(tmp_path, topic, repeats):
    labels = ["yse", *["yes", "no"] * repeats]
    other = "scores" if topic == "roc-auc" else "y_pred"
    seconds = [1] * len(labels) if topic == "roc-auc" else ["no"] * len(labels)
    with pytest.raises(InputError, match="y_true, item 1: 'yse' is a third class"):
        byhand.solve(topic, y_true=labels, **{other: seconds})
    path = table(tmp_path, f"y_true,{other}", map("{},{}".format, labels, seconds))
    with pytest.raises(InputError, match="row 2: 'yse' is a third class"):
        byhand.solve(topic, data=path)


def test_the_named_positive_class_is_never_the_stray_one():
    with pytest.raises(InputError, match="'hm' is a third class"):
        byhand.solve("accuracy", y_true="spam,ham,ham", y_pred="hm,hm,ham", positive="spam")


@pytest.mark.parametrize(
    ("topic", "options"),
    [
        *((name, {"positive": "A"} | ({"beta": 2} if name == "f-beta" else {})) for name in BINARY[1:]),
        ("multiclass-f1", {}),
        ("multiclass-f1", {"rows": "predicted", "labels": "b,a"}),
        ("cohens-kappa", {}),
    ],
)
def test_a_long_table_gives_what_a_short_one_does(tmp_path, topic, options):
    y_true, y_pred = list("aaaaabbbbb"), list("aabbbabbbb")
    short = values(topic, y_true=y_true, y_pred=y_pred, **options)
    path = table(tmp_path, "y_true,y_pred", [*map("{},{}".format, y_true, y_pred)] * 300)
    assert "y_true" not in byhand.solve(topic, data=path, **options).given
    assert values(topic, data=path, **options) == short
    assert values(topic, y_true=y_true * 9, y_pred=y_pred * 9, **options) == short


def test_confusion_matrix_of_a_long_table(tmp_path):
    path = table(tmp_path, "y_true,y_pred", ["1,1"] * 40 + ["0,1"] * 3 + ["1,0"] * 2 + ["0,0"])
    assert values("confusion-matrix", data=path) == {"tp": 40, "fp": 3, "fn": 2, "tn": 1}


@pytest.mark.parametrize(
    ("topic", "name"), [("roc-auc", "scores"), ("average-precision", "scores"), ("log-loss", "probabilities")]
)
def test_a_long_list_is_abridged_unless_all_steps_are_asked_for(topic, name):
    inputs = {"y_true": [i % 3 == 0 for i in range(300)], name: [(i + 1) / 307 for i in range(300)]}
    lines = byhand.solve(topic, **inputs).render("text").splitlines()
    assert len(lines) < 250 and any("left out" in line for line in lines)
    assert "left out" not in byhand.solve(topic, all_steps=True, **inputs).render("text")


@pytest.mark.parametrize(
    ("topic", "fixed"),
    [
        ("confusion-matrix", {"positive": "spam"}),
        ("confusion-matrix", {"tn": 8}),
        ("accuracy", {"y_pred": "yes,yes,yes"}),
        ("f-beta", {"beta": 1}),
        ("multiclass-f1", {"labels": "a,b,c,d,e,f,g"}),
        ("multiclass-f1", {"y_true": "a,b,c,a,b,c"}),
        ("cohens-kappa", {"matrix": "5,1,0,0;1,5,0,0;0,2,4,1;1,0,0,3"}),
        ("roc-auc", {"y_true": "no,yes,yes,no,no"}),
        ("average-precision", {"scores": "5,4,3,2,1"}),
        ("log-loss", {"positive": "ill", "y_true": ["ill", "well"] * 20}),
        ("regression-errors", {"y_pred": "100,200,300"}),
        ("ranking", {"k": 12}),
        ("ranking", {"total_relevant": "1,5"}),
        ("ranking", {"rankings": "1,0,1"}),
        ("ndcg", {"k": 10}),
        ("ndcg", {"judged": "3,3,2,0,1"}),
        ("ndcg", {"relevance": "0,2"}),
    ],
)
@pytest.mark.parametrize("difficulty", ["easy", "hard"])
def test_a_draw_fits_what_is_fixed(topic, fixed, difficulty):
    source = Sampler(TOPICS[topic], difficulty, 1, fixed)
    assert source.draw(0).problem.given.items() >= source.given.items()


@pytest.mark.parametrize("topic", TOPICS)
def test_every_slip_reaches_an_answer_that_is_asked_for(topic):
    trace = Sampler(TOPICS[topic], "medium", 1).draw(0)
    right = [part.value for part in trace.asked()]
    assert len(trace.slips) >= 3
    for slip in trace.slips:
        assert [part.value for part in run(trace.problem, slip=slip).asked()] != right, slip


@pytest.mark.parametrize("topic", TOPICS)
def test_wrong_answers_can_be_carried(topic):
    trace = Sampler(TOPICS[topic], "easy", 1).draw(0)
    for part in trace.asked():
        for wrong in (0, 1, 7):
            assert (
                run(trace.problem, carried={part.quantity.key: wrong}).targets().keys()
                == trace.targets().keys()
            )


def test_the_error_rate_follows_a_carried_accuracy():
    problem = Sampler(TOPICS["accuracy"], "easy", 1).draw(0).problem
    assert run(problem, carried={"accuracy": Fraction(1, 4)}).targets()["error_rate"].value == Fraction(3, 4)


@pytest.mark.parametrize("fixed", [{}, {"beta": 2}, {"beta": 0.5}])
def test_beta_suits_its_story(fixed):
    topic, favours_recall = TOPICS["f-beta"], {"spam": False, "screening": True, "fraud": True}
    problems = [trace.problem for trace in map(Sampler(topic, "medium", 1, fixed).draw, range(40))]
    told = {(topic.stories[problem.setting], problem.given["beta"] > 1) for problem in problems}
    assert told & set(favours_recall.items())
    assert not told & {(story, not above) for story, above in favours_recall.items()}


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_a_drawn_confusion_matrix_is_left_to_be_counted(difficulty):
    for trace in map(Sampler(TOPICS["confusion-matrix"], difficulty, 1).draw, range(40)):
        assert "y_true" in trace.problem.given
