"""Every number that a lesson states is the engine's, to the digits shown."""

import re
from dataclasses import replace

import pytest

from gbgui.lessons.course import LESSONS
from gbgui.lessons.course.questions import FIGURE, Ask, Pick, Try, plain
from tests.lessons.course.figures import work_out

# Numbers that name something, and so state nothing.
_NAMES = re.compile(r"\b(?:lesson|row) \d\b|\brows \d and \d\b", re.IGNORECASE)


def texts(shown):
    match shown.question:
        case Ask(prompt, answer, reply, hint, slips):
            more = [prompt, answer, reply, hint, *slips, *slips.values()]
        case Pick(prompt, options):
            more = [prompt, *options, *options.values()]
        case Try(prompt, reply):
            more = [prompt, reply]
        case None:
            more = []
    return [shown.heading, shown.text, *more]


def faults(shown):
    """A figure that is `given` is one that the lesson chooses, such as a stranger's age."""
    for text in texts(shown):
        for stray in re.findall(r"[0-9]+|[{}|]", _NAMES.sub("", FIGURE.sub("", text))):
            yield f"{shown.heading}: {stray} has no source"
        for figure, source in FIGURE.findall(text):
            decimals = len(figure.partition(".")[2])
            # A whole number is exact.
            within = 0.5 * 10**-decimals if decimals else 1e-6
            if (
                source != "given"
                and not abs((value := work_out(shown, source)) - float(figure.replace("−", "-"))) <= within
            ):
                yield f"{shown.heading}: {source} is {value}, not {figure}"


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_each_number_is_the_engines(lesson):
    assert [fault for shown in lesson.scenes for fault in faults(shown)] == []


def test_a_wrong_number_a_bare_one_and_a_changed_setting_are_caught():
    shown = next(each for each in LESSONS[0].scenes if each.heading == "One stage is done")
    for broken in (
        replace(shown, text=shown.text.replace("{68|", "{68.1|")),
        replace(shown, text=shown.scene.note),
        replace(shown, scene=replace(shown.scene, settings=replace(shown.scene.settings, nu=0.51))),
    ):
        assert list(faults(broken))


def test_each_answer_and_each_slip_gets_its_own_reply():
    asked = [each.question for lesson in LESSONS for each in lesson.scenes if isinstance(each.question, Ask)]
    for question in asked:
        assert question.mark(plain(question.answer)) == (True, plain(question.reply))
        for slip, reply in question.slips.items():
            assert question.mark(plain(slip)) == (False, plain(reply))
        assert question.mark("") == question.mark("12345") == (False, plain(question.hint))
    assert asked[0].mark("240/3").right and "not a number" in asked[0].mark("<b>").text
