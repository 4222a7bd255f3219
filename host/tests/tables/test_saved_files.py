"""Text files as people save them give the clean file's result, or a message with the cause."""

import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from smidgen_host.errors import UserError
from smidgen_host.tables import Column, read_table

HEADER = "temp,load,kind,y\n"
BODY = "20.5,1200,pump,no\n-3.25,7,fan,yes\n,15,pump,no\n0.125,9,pump,yes\n"
CLEAN = HEADER + BODY
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace("\n,", "\n?,").replace(",", "  "),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": EUROPEAN.replace("1200", "1.200,0"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u00a0200"),
    "typographic minus": CLEAN.replace("-", "\N{MINUS SIGN}"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "doubled CR": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "stray spaces": CLEAN.replace(",", " , "),
    "space before quotes": CLEAN.replace(",pump", ', "pump"'),
    "title": "Pump log, March\n\n" + CLEAN,
    "padded notes": "Pump log,,,\nRate,100,,\n,,,\n" + CLEAN,
    "separator hint": "sep=;\n" + EUROPEAN,
    "group names": "sensors,,other,\n" + CLEAN,
    "empty rows": " , , ,\n" + CLEAN.replace("yes\n", "yes\n\n   \n,,,\n,\n"),
    "header again": CLEAN.replace("\n,15", "\n\ufeff" + HEADER.upper() + ",15"),
    "header twice": HEADER + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in data": HEADER + BODY.replace("\n", ",\n"),
    "trailing separators here and there": CLEAN.replace("yes\n", "yes,,\n", 1),
    "stray commas": EUROPEAN.replace("\n", ";;,,\n") + ";;;;;,,,\n",
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_gives_the_clean_result(table_of, text):
    table = table_of(text)
    inputs, left_out = table.choose_inputs(exclude=["y"])
    assert inputs == [Column("temp"), Column("load"), Column("kind", ("pump", "fan"))]
    assert left_out == {}
    expected = [[20.5, 1200, 0], [-3.25, 7, 1], [np.nan, 15, 0], [0.125, 9, 0]]
    assert_array_equal(table.matrix(inputs)[:], expected)
    assert table.labels("y")[0].tolist() == [0, 1, 0, 1]


REFUSED = {
    "is empty": "",
    "is empty. It needs": "\n ,\n",
    "header but no rows": HEADER,
    "header but no rows of data": HEADER.rstrip(),
    "line 1 holds data, but no header": BODY,
    "line 2 holds data, but no header": "Pump log\n" + BODY,
    "units out of cells such as '25.6℃'": "25.6℃,22%\n25.1℃,23%\n",
    "line 2 looks like units": HEADER + "°C,kg,,\n" + BODY,
    "line 2 looks like units or": HEADER + ",,(type),\n" + BODY,
    "line 2 looks like": HEADER + "-,-,,\n" + BODY,
    "line 6 has 2 cells, but the header names 4": CLEAN + "1.5,3",
    "line 3 has 5 cells": CLEAN.replace("-3.25", "-3,25"),
    "line 2 has a value in column 5": HEADER + BODY.replace("\n", ",1\n"),
    "line 3 opens a quote": CLEAN.replace("fan,", 'fan,"'),
    "line 2 opens a quote": CLEAN.replace("0,pump", '0,"pump').replace("fan", 'fan"'),
    "line 4 opens a quote": CLEAN.replace("15,", '15,"'),
    "never closed": CLEAN + '1,2,"' + BODY * 5_000,
    "line 6: 'Total' in column 'temp' marks a row of totals": CLEAN + "Total,1231,,\n",
    "2 columns named 'temp'": CLEAN.replace("load", "temp"),
    "not UTF-8": CLEAN.encode("utf-16"),
    "not UTF-8 text": (CLEAN + BODY * 1_000 + "1,2,café,no\n").encode("latin-1"),
}


@pytest.mark.parametrize(("message", "text"), REFUSED.items(), ids=REFUSED)
def test_refusal_names_the_cause(table_of, message, text):
    with pytest.raises(UserError, match=message) as caught:
        table_of(text)
    assert "data.csv" in str(caught.value)
    assert str(caught.value).count("\n") <= 1


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("temp\n1,5\n2,5\n", ["temp"], 2),
        ("full name\nAda L\nAlan T\n", ["full name"], 2),
        ("0,1,2\n0,1,2\n4,5,6\n", ["0", "1", "2"], 2),
        (",a,b\n0,1.5,x\n1,2.5,y\n", ["column 1", "a", "b"], 2),
        (",a,b\np,q,x\nr,s,y\n", ["column 1", "a", "b"], 2),
        ("Site,North\nOwner,Ada\n\na,b\n1,2\n3,4\n5,6\n", ["a", "b"], 3),
        ("a,b\n\n?,x\n\n3,y\n\n5,z\n", ["a", "b"], 3),
        ("a,b\n?,?\n", ["a", "b"], 1),
        ("a,b\n1,x;y\n2,z;w\n", ["a", "b"], 2),
        ('a, b, c\n1, "x, y", 3\n2, z, 4\n', ["a", "b", "c"], 2),
        ("kind,n\ntotal,1\npart,2\ntotal,3\n", ["kind", "n"], 3),
    ],
)
def test_unusual_tables_keep_every_row(table_of, text, names, rows):
    table = table_of(text)
    assert (table.names, len(table)) == (names, rows)


def test_gzip_and_a_name_that_looks_like_a_pattern(table_of):
    table_of(HEADER + "1,2,a,b\n", "log1.csv")
    assert len(table_of(gzip.compress(CLEAN.encode()), "log[1]'.CSV.GZ")) == 4


def test_cut_off_gzip_is_not_read_in_part(table_of):
    packed = gzip.compress((HEADER + BODY * 5_000).encode())
    with pytest.raises(UserError, match="cannot be read"):
        table_of(packed[:-30], "data.csv.gz")


def test_missing_file(tmp_path):
    with pytest.raises(UserError, match=r"nowhere\.csv does not exist"):
        read_table(tmp_path / "nowhere.csv")


@pytest.mark.parametrize("seed", range(12))
def test_every_row_is_kept_with_its_line(table_of, tiny_batches, seed):
    random = np.random.default_rng(seed)
    endings = ["plain", "plain", "plain", '"two\nlines"', '"a, b"', ' "c, d"', "ragged,,"]
    noise = ["\n", "  \n", ",,\n", "line,value,note\n"]
    text = "Title\n\nline,value,note\n"
    lines = []
    for _ in range(300):
        while random.random() < 0.2:
            text += random.choice(noise)
        lines.append(text.count("\n") + 1)
        text += f"{lines[-1]},0.5,{random.choice(endings)}\n"

    table = table_of(text.replace("\n", "\r\n") if seed % 2 else text)
    assert table.numbers("line").tolist() == lines
    assert [table.where(row) for row in range(300)] == [f"{table.path}, line {n}" for n in lines]
