"""From bytes to text."""

import pytest

from gbgui.core.errors import InputError
from gbgui.formats.tables import Question, delimited

TEXT = "name,x\n" + "plain,1\n" * 30_000 + "José Muñoz €,2\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_accent_in_the_last_row_is_read(read, encoding):
    assert read(TEXT.encode(encoding)).table.columns[0].levels == ("José Muñoz €", "plain")


def test_beyond_the_bytes_looked_at_utf_8_is_read_and_anything_else_is_asked_about(read, monkeypatch):
    monkeypatch.setattr(delimited, "DETECTED_BYTES", 1000)
    assert read(TEXT).table.columns[0].levels[0] == "José Muñoz €"
    with pytest.raises(Question, match="is not utf-8 text") as asked:
        read(TEXT.encode("cp1252"))
    table = read(TEXT.encode("cp1252"), **asked.value.answers[0].changes.made()).table
    assert table.columns[0].levels[0] == "José Muñoz €"


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", "地域 価格 東京 大阪 名古屋 さくら 北海道"),
        ("cp949", "지역 가격 서울 부산 대구 인천 광주"),
        ("gb18030", "地区 价格 北京 上海 广州 深圳 天津"),
    ],
)
def test_east_asian_code_pages_are_found(encoding, words, read, contents):
    place, price, *towns = words.split()
    text = f"{place},{price}\n" + "".join(f"{town},7\n" for town in towns)
    assert contents(read(text.encode(encoding)).table) == {place: towns, price: [7] * 5}


def test_a_lone_accented_word_is_read_or_asked_about_but_never_garbled(read):
    asked = 0
    for word in ("Ibáñez", "Nuñez", "Muñoz", "España", "Göteborg", "Großbritannien", "Besançon", "Genève"):
        data = f"name,x\n{word},1\nSmith,3\nJones,5\n".encode("cp1252")
        try:
            table = read(data).table
        except Question as question:
            table, asked = read(data, **question.answers[0].changes.made()).table, asked + 1
        assert word in table.columns[0].levels
    assert 0 < asked < 4


def test_a_binary_file_is_refused(read):
    with pytest.raises(InputError, match="it is binary"):
        read(bytes(range(256)) * 10)
