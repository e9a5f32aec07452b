from email.message import EmailMessage

import pytest
from outlines import blocks, refusal, texts

from renvoi._read import read

HEADERS = "De : Zoé <zoe@example.org> ; Objet : Réunion d’été ; Date : 2024-03-05"


def mail(body="La réunion est à dix heures.", **options):
    message = EmailMessage()
    message["From"] = "Zoé <zoe@example.org>"
    message["Subject"] = "Réunion d’été"
    message["Date"] = "Tue, 05 Mar 2024 10:00:00 +0100"
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize("charset", ["utf-8", "cp1252", "iso-8859-15"])
@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
def test_a_message(charset, cte):
    outline = read("a.eml", mail("Un œuf à 2 €.", charset=charset, cte=cte).as_bytes())
    assert (outline.title, outline.date) == ("Réunion d’été", "2024-03-05")
    assert [block.text for block in outline.blocks] == ["Un œuf à 2 €.", HEADERS]


def test_windows_text_labelled_as_latin_1():
    data = "Subject: a\nContent-Type: text/plain; charset=iso-8859-1\n\nL’œuf à 2 €."
    assert texts("a.eml", data.encode("cp1252"))[0] == "L’œuf à 2 €."


def test_a_quoted_message_reads_as_sentences():
    data = mail("Oui.\n\n> Viens-tu à la\n> réunion ?\n").as_bytes()
    assert texts("a.eml", data)[:2] == ["Oui.", "Viens-tu à la réunion ?"]


def test_one_version_is_read_with_the_files_within_it():
    message = mail()
    message.add_alternative("<p>La réunion est à <b>dix</b> heures.</p>", subtype="html")
    message.get_payload()[1].add_attachment("Salle 4.", filename="salle.txt", disposition="inline")
    message.add_alternative("BEGIN:VCALENDAR", subtype="calendar")
    assert texts("a.eml", message.as_bytes()) == [
        "La réunion est à dix heures.",
        HEADERS,
        "Salle 4.",
    ]


def test_attachments_are_read_under_their_names_and_fail_alone():
    message = mail()
    message.add_attachment(b"%PDF-1.4 coupe", "application", "pdf", filename="cassé.pdf")
    message.add_attachment(b"\x89PNG", "image", "png", filename="logo.png")
    message.add_attachment("# Lieu\n\n## Accès\n\nBus 4.", filename="plan.md")
    message.add_attachment(mail("Apportez le budget."))
    outline = read("a.eml", message.as_bytes())
    assert [(block.place.headings, block.text) for block in outline.blocks[2:4]] == [
        (("plan.md", "Lieu", "Accès"), "Bus 4."),
        (("message.eml",), "Apportez le budget."),
    ]
    assert [(name, error.code) for name, error in outline.failed_attachments] == [
        ("cassé.pdf", "broken_file")
    ]


def test_forwards_within_forwards_stop_at_the_limit():
    message = mail("Tout au fond.")
    for _ in range(7):
        message, inner = mail(), message
        message.add_attachment(inner)
    [(_, error)] = read("a.eml", message.as_bytes()).failed_attachments
    assert error.code == "too_nested"
    assert len(blocks("a.eml", message.as_bytes())) == 12


def test_an_encrypted_message():
    data = "Subject: a\nContent-Type: application/pkcs7-mime\n\nMIAGCSqG"
    assert refusal("a.eml", data) == "encrypted_file"


def test_a_message_whose_parts_are_missing():
    data = "Subject: a\nContent-Type: multipart/mixed; boundary=x\n\nBonjour"
    assert refusal("a.eml", data) == "broken_file"
