import gzip
import io
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir.core.base.errors import Refused
from mimir.core.text.decoding import decode, read_text

WESTERN = "# Café à São João\nprice = 'größer'\n"
JAPANESE = "# 設定ファイルを読み込みます。\nname = 'テスト'\n"
CODE = "def total(prices):\n    return sum(price for price in prices if price)\n" * 50


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((WESTERN + JAPANESE, name) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
        *((WESTERN + JAPANESE, name) for name in ["utf-16-le", "utf-16-be"]),
        *(("# 上上不下 മലയാളം\nx = 1\n", name) for name in ["utf-16", "utf-16-le", "utf-16-be"]),
        ("", "utf-8"),
        ("", "utf-16"),
        ("a = '\ufffd'\n", "utf-8"),
        ("é", "latin-1"),
        (WESTERN, "latin-1"),
        ("“It’s 5 €” – naïve…\n", "cp1252"),
        (JAPANESE, "shift_jis"),
        ("x = 1\n" * 5000 + "# こんにちは\n", "shift_jis"),
        (JAPANESE, "euc_jp"),
        ("# Читаем файл настроек и проверяем его содержимое\n", "cp1251"),
        ("# קוראים את קובץ ההגדרות ובודקים את תוכנו\n", "cp1255"),
        ("# Wczytujemy plik ustawień i sprawdzamy jego zawartość\n", "cp1250"),
        ("# Ayar dosyasını okuyup içeriğini doğruluyoruz\n", "cp1254"),
        (CODE + "# Читаем файл настроек\n" + CODE, "cp1251"),
        (CODE + "# קוראים את קובץ ההגדרות\n" + CODE, "cp1255"),
        (CODE + JAPANESE + "path = '~\\a'\n", "cp932"),
        ("x = 1\n" * 50_000 + "# é\n", "utf-8"),
        ("\x1b[31mred\x1b[0m\n", "utf-8"),
        ("%PDF-1.7 starts every PDF\n", "utf-8"),
        ("# 读取配置文件，并检查它的内容是否正确。\n", "gbk"),
    ],
    ids=lambda value: ascii(value[:9]),
)
def test_text_reads_the_same_however_it_was_saved(text, encoding, ending):
    assert decode(text.replace("\n", ending).encode(encoding)) == text


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_valid_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode()) == text


def test_a_lone_return_inside_a_line_stays():
    assert decode(b"a\rb\r\nc\n") == "a\rb\nc\n"


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        bytes(100),
        bytes(range(256)),
        gzip.compress(b"a"),
        b"\xde\x12\x04\x95\0\0\0\0" + b"\x1c\0\0\0" * 9 + b"a gettext catalogue\0",
        b"\x01\x02\xff" * 9,
    ],
)
def test_binary_is_refused(data):
    with pytest.raises(Refused, match="binary"):
        decode(data)


@settings(derandomize=True, deadline=None)
@given(st.binary())
def test_any_bytes_are_refused_or_give_whole_characters(data):
    try:
        text = decode(data)
    except Refused:
        return
    assert text.encode().decode() == text


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("é\r\n".encode("utf-16"))))
    assert read_text("-") == "é\n"


def test_an_unreadable_file_is_named_with_the_cause(tmp_path):
    (tmp_path / "a.bin").write_bytes(bytes(9))
    for name, cause in [("a.bin", "it holds binary data"), ("b", "no such file"), ("", "is a directory")]:
        with pytest.raises(Refused, match=f"Cannot read {tmp_path / name}: {cause}"):
            read_text(tmp_path / name)
