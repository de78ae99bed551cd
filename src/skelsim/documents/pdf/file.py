"""A whole PDF file: its pages, and what it carries besides."""

import ctypes
import threading
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from skelsim.documents.assembly import assemble, part
from skelsim.documents.document import Document, Part
from skelsim.documents.limits import MAX_CHARACTERS, MAX_ON_A_PAGE, MAX_PAGES, refuse_over
from skelsim.documents.pdf.layout import laid_out
from skelsim.documents.pdf.page import Page, text_of
from skelsim.errors import InputError, warn

# PDFium crashes if two threads are in it at once, even with a file each.
_PDFIUM = threading.Lock()


def pdf_document(content: bytes, name: str) -> Document:
    """A PDF that has text. One that is all scans is refused."""
    try:
        with _PDFIUM, pdfium.PdfDocument(content) as pdf:
            _refuse_too_much(pdf, name)
            pdf.init_forms()
            pages = [Page(pdf, index).read() for index in range(len(pdf))]
            carried = list(_carried(pdf))
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{name} needs a password. Save a copy without one.") from error
        raise InputError(f"{name} is damaged or is not a PDF.") from error
    unread = [each for page in pages for each in page.unread]
    document = assemble([*laid_out(pages), *carried, *unread], name)
    if unread and not document.text:
        raise InputError(
            f"{name} looks scanned: its pages are pictures, with no text to read. "
            "Run OCR on it first, for example with ocrmypdf."
        )
    if unread:
        listed = ", ".join(str(each.place.page) for each in unread)
        warn(f"{name} has scanned pages, whose words are not read: {listed}. Run OCR on it first.")
    return document


def _refuse_too_much(pdf: pdfium.PdfDocument, name: str) -> None:
    refuse_over(MAX_PAGES, len(pdf), "pages", name)
    characters = 0
    for page in pdf:
        characters += (own := page.get_textpage().count_chars())
        refuse_over(MAX_ON_A_PAGE, own, "characters on a page", name)
        page.close()
        refuse_over(MAX_CHARACTERS, characters, "characters of text", name)


def _carried(pdf: pdfium.PdfDocument) -> Iterator[Part]:
    for index in range(pdf.count_attachments()):
        attached = pdf.get_attachment(index)
        yield part("an attached file", bytes(attached.get_data()), attached.get_name())
    for index in range(raw.FPDFDoc_GetJavaScriptActionCount(pdf)):
        action = raw.FPDFDoc_GetJavaScriptAction(pdf, index)
        yield part("a script", text_of(raw.FPDFJavaScriptAction_GetScript, action))
        raw.FPDFDoc_CloseJavaScriptAction(action)
    for index in range(raw.FPDF_GetXFAPacketCount(pdf)):
        size = ctypes.c_ulong()
        raw.FPDF_GetXFAPacketContent(pdf, index, None, 0, size)
        packet = ctypes.create_string_buffer(size.value)
        raw.FPDF_GetXFAPacketContent(pdf, index, packet, size.value, size)
        yield part("a form's data", packet.raw)
