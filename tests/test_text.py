import pytest

from arena.text import decode

ROSTERS = [
    "name,id\nJörg Müller,1\nAnn North,2\n",
    "name\nFrançois Lefèvre\nJoão Conceição\n",
    "name;alias\nZoë Ångström;Möwe\nBjörn Weiß;Bär\nInés Núñez;búho\n",
]


@pytest.mark.parametrize("roster", ROSTERS)
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac-roman"]
)
def test_a_small_roster_reads_alike_in_every_encoding(roster, encoding):
    for line_end in ("\n", "\r\n", "\r"):
        assert decode(roster.replace("\n", line_end).encode(encoding)) == roster


@pytest.mark.parametrize("name", ["José", "Renée Smith", "Inés Núñez", "Élodie Châtel"])
def test_one_accented_name_from_windows_is_not_taken_for_mac_roman(name):
    roster = f"name,id\n{name},100\nAnn North,101\n"
    assert decode(roster.encode("cp1252")) == roster


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_at_the_end_of_a_long_file_counts(encoding):
    roster = "name\n" + "Ann North\n" * 30_000 + "Jörg Müller\n"
    assert decode(roster.encode(encoding)) == roster


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04\x00\x00", b"name\0id\0\0\0x" * 9, b"\xff\xfea\x00b", b"\xff\xfea\0\0\0"]
)
def test_binary_or_broken_data_is_not_text(data):
    assert decode(data) is None
