"""Readers that share no code with byhand. Two follow the rules of an importer; the third is Anki itself."""

import base64
import html
import re
import xml.etree.ElementTree as ET
import zipfile
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from urllib.parse import unquote


def visible(markup):
    """The text that a page shows, with single spaces."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def images(markup):
    return re.findall(r'<img[^>]* src="([^"]*)"', markup)


# Moodle


@dataclass
class Box:
    """A place to answer. Each answer is (text, tolerance, fraction, feedback)."""

    kind: str
    weight: Decimal
    answers: list
    cased: bool = False
    single: bool = True

    def choose(self, *positions):
        """The fraction that some options earn together."""
        assert self.kind == "multichoice" and (len(positions) == 1 or not self.single)
        return round(max(0, min(1, sum(self.answers[position][2] for position in positions))), 5)

    def respond(self, typed):
        """The fraction and the feedback of the first answer that matches."""
        for text, tolerance, fraction, feedback in self.answers:
            if self._matches(typed.strip(), text.strip(), tolerance):
                return fraction, feedback
        return 0, ""

    def _matches(self, typed, text, tolerance):
        if self.kind == "numerical":
            centre, margin = float(text), float(tolerance)
            margin += 1e-14 * max(margin, abs(centre), 1e-14)
            return centre - margin <= float(typed) <= centre + margin
        pieces = [re.escape(piece.replace(r"\*", "*")) for piece in re.split(r"(?<!\\)\*+", text)]
        return re.fullmatch(".*".join(pieces), typed, 0 if self.cased else re.IGNORECASE) is not None

    @property
    def correct(self):
        return next(text for text, _, fraction, _ in self.answers if fraction == 1)


@dataclass
class MoodleQuestion:
    category: list
    kind: str
    name: str
    text: str
    feedback: str
    files: dict
    boxes: list = field(default_factory=list)


_GAP = re.compile(
    r"\{(\d*):(NUMERICAL|SHORTANSWER(?:_C)?|MULTICHOICE(?:_V)?|MULTIRESPONSE):(.+?)(?<!\\)(?<!&)(?<!&amp;)\}",
    re.S,
)
_FRACTIONS = {"100", "50", "33.33333", "25", "20", "16.66667", "14.28571", "12.5", "11.11111", "10", "0"}
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def _unescaped(text):
    return html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")


def _gap(weight, form, body):
    kind = {"N": "numerical", "S": "shortanswer", "M": "multichoice"}[form[0]]
    answers = []
    for alternative in re.split(r"(?<!\\)(?<!&)(?<!&amp;)~", body):
        sign, percent, rest = re.fullmatch(r"(=|%(-?\d+)%|)(.+)", alternative, re.S).groups()
        text, *feedback = re.split(r"(?<!\\)(?<!&)(?<!&amp;)#", rest, maxsplit=1)
        fraction = 1 if sign == "=" else int(percent or 0) / 100
        tolerance = None
        if kind == "numerical":
            text, tolerance = re.fullmatch(f"({_NUMBER}):({_NUMBER})", text).groups()
        answers.append((_unescaped(text), tolerance, fraction, _unescaped("".join(feedback))))
    if form == "MULTIRESPONSE":  # the right options share the marks
        right = sum(answer[2] > 0 for answer in answers)
        answers = [(text, None, f / right if f > 0 else f, remark) for text, _, f, remark in answers]
    return Box(kind, Decimal(weight or 1), answers, form.endswith("_C"), form != "MULTIRESPONSE")


def read_moodle(path):
    questions, category = [], None
    for node in ET.parse(path).getroot():
        kind = node.get("type")
        if kind == "category":
            names = re.split(r"(?<!/)/(?!/)", node.findtext("category/text"))
            category = [visible(name.replace("//", "/")) for name in names]
            continue
        files = {}
        for area in (node.find("questiontext"), node.find("generalfeedback")):
            held = {file.get("name"): base64.b64decode(file.text) for file in area.findall("file")}
            assert {f"@@PLUGINFILE@@/{name}" for name in held} == set(images(area.findtext("text")))
            files |= held
        name, text, feedback = (
            node.findtext(f"{tag}/text") for tag in ("name", "questiontext", "generalfeedback")
        )
        question = MoodleQuestion(category, kind, visible(name), text, feedback, files)
        if kind == "cloze":
            assert not re.search(r"\{#\d+\}", text), "Moodle would take this for a gap"
            question.boxes = [_gap(*gap) for gap in _GAP.findall(text)]
            question.text = _GAP.sub("<input>", text)
        else:
            answers = [
                (
                    a.findtext("text"),
                    a.findtext("tolerance"),
                    float(a.get("fraction")) / 100,
                    a.findtext("feedback/text"),
                )
                for a in node.findall("answer")
            ]
            assert {a.get("fraction").lstrip("-") for a in node.findall("answer")} <= _FRACTIONS
            settings = node.findtext("usecase") == "1", node.findtext("single") != "false"
            question.boxes = [Box(kind, Decimal(node.findtext("defaultgrade")), answers, *settings)]
        assert question.boxes and sum(box.weight for box in question.boxes) < 100_000
        assert kind == "essay" or all(any(answer[2] > 0 for answer in box.answers) for box in question.boxes)
        questions.append(question)
    return questions


# Canvas


@dataclass
class CanvasQuestion:
    ident: str
    title: str
    kind: str
    text: str
    feedback: dict
    ranges: list
    keys: list
    choices: dict

    def accepts(self, typed):
        if self.kind != "numerical_question":
            return typed.strip().lower() in [key.strip().lower() for key in self.keys]
        entered = Decimal(typed).quantize(Decimal("0.0001"), ROUND_HALF_UP)  # as the quiz page does
        return any(low <= entered <= high for low, high in self.ranges)


@dataclass
class CanvasGroup:
    title: str
    pick: int
    points: Decimal
    questions: list


def _canvas_range(condition):
    low, high = (Decimal(condition.findtext(f".//{end}")) for end in ("vargte", "varlte"))
    if condition.find("or") is None:
        return low, high
    exact = Decimal(condition.findtext("or/varequal"))
    return exact - (high - exact), high  # the margin comes from the upper end alone


def _canvas_question(item):
    fields = {f.findtext("fieldlabel"): f.findtext("fieldentry") for f in item.iter("qtimetadatafield")}
    kind, text = fields["question_type"], item.findtext("presentation/material/mattext")
    assert len(text) <= 16_384
    conditions = list(item.iter("respcondition"))
    # The importer ignores the score of a number or a text: whatever is listed is right.
    listed = [c.find("conditionvar") for c in conditions if c.find("conditionvar/other") is None]
    if kind in ("multiple_choice_question", "multiple_answers_question"):
        listed = [c.find("conditionvar") for c in conditions if c.findtext("setvar") == "100"]
    numeric = kind == "numerical_question"
    return CanvasQuestion(
        item.get("ident"),
        item.get("title"),
        kind,
        text,
        {node.get("ident"): node.findtext(".//mattext") for node in item.iter("itemfeedback")},
        [_canvas_range(condition) for condition in listed if numeric],
        [n.text for c in listed if not numeric for n in c.findall("varequal") + c.findall("and/varequal")],
        {n.get("ident"): n.findtext(".//mattext") for n in item.findall(".//render_choice/response_label")},
    )


def _without_namespaces(content):
    root = ET.fromstring(content)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    return root


def read_canvas(path):
    with zipfile.ZipFile(path) as package:
        manifest = _without_namespaces(package.read("imsmanifest.xml"))
        files = {file.get("href"): package.read(file.get("href")) for file in manifest.iter("file")}
    quiz = _without_namespaces(files[manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href")])
    idents = [node.get("ident") for tag in ("section", "item") for node in quiz.iter(tag)]
    assert len(idents) == len(set(idents)), "Canvas would merge these"
    for text in quiz.iter("mattext"):
        assert {unquote(source).removeprefix("$IMS-CC-FILEBASE$/") for source in images(text.text)} <= set(
            files
        )
    return [
        CanvasGroup(
            section.get("title"),
            int(section.findtext("selection_ordering/selection/selection_number")),
            Decimal(section.findtext(".//points_per_item")),
            [_canvas_question(item) for item in section.findall("item")],
        )
        for section in quiz.findall("assessment/section/section")
    ]


# Anki


def import_anki(collection, path):
    """Import a package with Anki's default choices, and give every card of the collection, rendered."""
    from anki.collection import ImportAnkiPackageRequest

    collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(path)))
    return [collection.get_card(card) for card in collection.find_cards("", order="c.due")]
