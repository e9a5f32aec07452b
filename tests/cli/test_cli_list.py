"""`renvoi list` tells look-alikes apart."""

from household import write_papers

from renvoi._cli import main


def test_each_document_has_its_date_and_its_label(folder, capsys, monkeypatch):
    monkeypatch.setenv("RENVOI_VECTORS", "off")
    assert main(["add", str(write_papers(folder))]) == 0
    capsys.readouterr()
    assert main(["list"]) == 0
    listed = capsys.readouterr().out
    assert "  2023-08-18  Contrat de bail" in listed
    assert "Bulletin de paie" in listed
    assert "novembre 2025" in listed
