import argparse
import ast
import re
import subprocess
import sys
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest

import gbgui
from gbgui.api.keywords import Keywords
from gbgui.api.messages import in_keywords
from gbgui.cli.flags import add_setting_flags
from gbgui.cli.table import add_reading_flags
from gbgui.document.settings import DECLARATIONS

pytestmark = pytest.mark.filterwarnings("ignore::gbgui.Note")
PACKAGE = Path(gbgui.__file__).parent


def test_importing_is_light():
    code = "import sys, gbgui; sys.exit(any(n in sys.modules for n in ('PySide6', 'numba', 'pandas')))"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=PACKAGE.parent)


def test_the_keywords_are_the_flags():
    parser = argparse.ArgumentParser(add_help=False)
    add_setting_flags(parser)
    add_reading_flags(parser)
    flags = {flag.replace("-", "_") for flag in re.findall(r"\[--([\w-]+)", parser.format_usage())}
    assert set(Keywords.__annotations__) == flags | {"leave_out_refused"}


@pytest.mark.parametrize("name", sorted(DECLARATIONS.keys() - {"positive", "exact"}))
def test_a_keywords_type_is_its_settings_declaration(name):
    declared, hint = DECLARATIONS[name], Keywords.__annotations__[name]
    parts = [hint] if get_origin(hint) in (Literal, None) else get_args(hint)
    assert {word for part in parts for word in get_args(part)} == set(declared.choices)
    numbers = {part for part in parts if part in (int, float)}
    assert numbers == ({int if declared.span.whole else float} if declared.span else set())


def test_every_flag_in_a_shared_message_has_a_keyword():
    folders = ("core", "document", "formats", "scripting")
    texts = [
        node.value
        for path in (path for folder in folders for path in (PACKAGE / folder).rglob("*.py"))
        if re.search("--[a-z]", source := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and re.search("(?<![\\w`])--[a-z]", str(node.value))
    ]
    assert len(texts) > 20
    assert [text for text in texts if re.search("--[a-z]", in_keywords(text))] == []


def test_suggested_levels_are_python_and_labels_are_left_alone():
    text = """They do with: --levels 'a b=x,"y,z"' --levels 'c=it'"'"'s,2'"""
    assert in_keywords(text) == """They do with: levels={'a b': ['x', 'y,z'], 'c': ["it's", '2']}"""
    assert in_keywords("“--nu” and a--nu, --other") == "“--nu” and a--nu, --other"


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"target": None}, "Name the column to predict with target="),
        ({"target": "prize"}, "Did you mean price?"),
        ({"target": ["price"]}, "target must be the name of a column of the table, not list."),
        ({"min_leafs": 3}, "Did you mean min_leaf?"),
        ({"nu": "0.1"}, "nu must be a number above 0 and at most 1, not '0.1'."),
        ({"stages": True}, "stages must be a whole number"),
        ({"delta": 1}, "delta= has no effect on squared loss. Add loss='huber', or drop it."),
        ({"l2": 2}, "Add that"),
        ({"loss": "gamma", "target": "claims"}, "add leave_out_refused=True."),
        ({"learning_rate": 0.1}, "learning_rate= needs model="),
        ({"model": object()}, "not a trained"),
        ({"model": object(), "nu": 0.5}, "nu= is for fitting"),
        ({"holdout_where": [True, False]}, "2 values, for 150 rows"),
        ({"holdout_where": [0, 1] * 75}, "not int64 values"),
        ({"holdout_where": [False] * 150}, "True for no row"),
        ({"holdout_where": True}, "True or False for each row"),
        ({"type": {"age": "text"}}, "type: give a column and number, date or category"),
        ({"dates": "ddmm"}, "dates must be dmy or mdy or ymd"),
    ],
)
def test_bad_keywords(frame, keywords, message):
    with pytest.raises(gbgui.InputError, match=re.escape(message)) as caught:
        gbgui.fit(frame, **{"target": "price"} | keywords)
    assert "--" not in str(caught.value)


def test_other_bad_input(frame, tmp_path):
    run = gbgui.fit(frame, target="price", features=["age"], stages=2)
    for message, call in {
        "at=3 is past the last stage": lambda: run.scores(frame, at=3),
        "at must be": lambda: run.metrics(at=-1),
        "not ndarray": lambda: run.predict(frame.to_numpy()),
        "no column called age": lambda: run.predict(frame[["area"]]),
        "Treat them as missing$": lambda: run.predict(frame.head(2).assign(age="old")),
        "ends in .gbgui": lambda: run.save(tmp_path / "rows.csv"),
        "each label": lambda: gbgui.fit(
            frame, target="price", holdout_where=frame.urban.reset_index(drop=True)
        ),
    }.items():
        with pytest.raises(gbgui.InputError, match=message):
            call()


def test_each_answer_to_a_question_about_a_file_can_be_pasted():
    asked = sorted((PACKAGE.parent / "tests/formats/tables/files").glob("ask-*.csv"))
    assert asked
    for path in asked:
        with pytest.raises(gbgui.InputError, match="Settle it") as caught:
            gbgui.fit(path)
        for answer in str(caught.value).splitlines()[1:]:
            with pytest.raises(gbgui.InputError, match=r"Name the column to predict|Settle it") as next_error:
                gbgui.fit(path, **eval(f"dict({answer}\n)"))
            assert str(next_error.value) != str(caught.value)
