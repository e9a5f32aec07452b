"""Mail messages and their attachments."""

import email
import email.policy
from collections.abc import Callable
from email.message import EmailMessage, MIMEPart

from .._errors import ReadError
from .._text.language import Wording, detect
from .files import decode
from .html import add_page, parse
from .outline import Outline
from .plain import add_text

# Reads an attachment, or gives None if it is of no known format.
AttachmentReader = Callable[[str, bytes], Outline | None]

_HEADERS = {
    "from": Wording("De : {value}", "From: {value}"),
    "to": Wording("À : {value}", "To: {value}"),
    "cc": Wording("Copie : {value}", "Cc: {value}"),
    "subject": Wording("Objet : {value}", "Subject: {value}"),
}


def read(data: bytes, outline: Outline, read_attachment: AttachmentReader) -> None:
    message: EmailMessage = email.message_from_bytes(data, policy=email.policy.default)
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime"):
        raise ReadError("encrypted_file")
    outline.title = str(message["subject"] or "")
    if sent := getattr(message["date"], "datetime", None):
        outline.date = sent.date().isoformat()
    if (body := message.get_body(("html", "plain"))) is not None:
        text = body.get_content() if body.get_content_charset() else decode(_bytes(body) or b" ")
        if body.get_content_subtype() == "html":
            add_page(parse(text), outline, anchors=False)
        else:
            add_text(text, outline)
        outline.close()
    lang = detect(" ".join(block.text for block in outline.blocks[:9])) or "fr"
    fields = [label(lang, value=message[name]) for name, label in _HEADERS.items() if message[name]]
    outline.add("row", " ; ".join(fields + [f"Date : {outline.date}"] * bool(outline.date)))
    for part in message.iter_attachments():
        forwarded = part.get_content_type() == "message/rfc822"
        name = part.get_filename() or ("message.eml" if forwarded else "")
        try:
            content = part.get_content().as_bytes() if forwarded else _bytes(part)
            if attachment := read_attachment(name, content):
                _attach(name, attachment, outline)
        except ReadError as error:
            outline.failed_attachments.append((name, error))


def _bytes(part: MIMEPart) -> bytes:
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _attach(name: str, attachment: Outline, outline: Outline) -> None:
    for block in attachment.blocks:
        outline.heading(1, " › ".join((name, *block.place.headings[-1:])))
        outline.add(block.kind, block.text)
    outline.failed_attachments += attachment.failed_attachments
    if attachment.scanned_pages:
        raise ReadError("scanned_attachment")
