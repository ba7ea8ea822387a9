import re
import shlex
from pathlib import Path

import pytest

from gbgui.cli import main

FORMATS = Path(__file__).parents[1] / "formats"


@pytest.fixture
def table(tmp_path, capsys):
    def run(text, *flags):
        (path := tmp_path / "a.csv").write_text(text, "utf-8")
        return main(["table", str(path), *flags]), *capsys.readouterr()

    return run


def test_it_prints_plain_csv_and_notes_what_it_converted(table):
    status, out, err = table("name;paid;day\nJosé;1.234,50 €;18.05.2021\n=1+1;NA;\n")
    assert (status, out) == (0, "name,paid,day\nJosé,1234.5,2021-05-18\n'=1+1,,\n")
    assert "“1.234,50 €” is read as 1234.5" in err


@pytest.mark.parametrize(
    "text",
    [
        *(path.read_text() for path in sorted(FORMATS.glob("tables/files/ask-*"))),
        "my age,y\n1,2\n2,3\n3,5\nold,7\n",
        "a,b\nyears,kg\n1,2\n3,4\n",
        "a,y\nx,2\ny,3\nTotal,5\n",
        "a,y\np,2\nq,3\nr,4\n\nAssumptions,\ninflation,0.03\n",
        "a,y,,name,value\n1,2,,i,0.03\n5,6,,d,0.02\n2,3,,,\n",
        "k,x\na,1.50\nb,-\n",
        "d,y\n01.2021,1\n12.2020,2\n",
        "y\nMazda,21\nFiat,32\n",
    ],
)
def test_a_question_exits_with_2_and_each_flag_that_it_names_settles_it(text, table):
    status, out, err = table(text)
    assert (status, out) == (2, "")
    flags = re.findall(r"^  (--.*?)  ", err, re.MULTILINE)
    assert flags
    for line in flags:
        status, _, err = table(text, *shlex.split(line))
        # Padding a row that lacks a middle field puts a word among numbers, and that is asked about next.
        assert status == 0 or (line == "--ragged pad" and "“female” is not a number" in err)


def test_each_choice_is_a_flag(table):
    flags = (
        "--encoding utf-8 --separator : --decimal comma --header 2 --dates ymd --missing=-9 --type z=category"
    )
    assert table("p:q:r\nx:day:z\n1.234:21/02/03:1.50\n-9::2\n", *flags.split())[1] == (
        "x,day,z\n1234,2021-02-03,'1.50\n,,'2\n"
    )


@pytest.mark.parametrize(
    "flag", ["--separator=ab", "--decimal=x", "--header=top", "--skip-lines=a", "--type=a=b"]
)
def test_a_bad_flag_says_what_to_give(flag, table, capsys):
    with pytest.raises(SystemExit, match="2"):
        table("a\n1\n", flag)
    assert ": give " in capsys.readouterr().err


def test_it_prints_the_table_of_a_saved_document(capsys):
    assert main(["table", str(FORMATS / "version-1.gbgui")]) == 0
    assert capsys.readouterr().out.startswith(",age,région <&>,start,w,y\nAl,30,Île,2020-01-01,1,1\n")


def test_the_word_total_is_printed_as_it_is(table):
    text = "Summe,kind\n1,Partial\n20,Total\n3,Partial\n50,Total\n"
    assert table(text) == (0, text, "")
