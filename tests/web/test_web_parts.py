"""Queries, URLs, dates, pages and the cache, each on its own."""

import os
import threading
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

import httpx2
import pytest
from haiti_web import PAGES, PRESIDENT, ago
from hypothesis import given
from hypothesis import strategies as st

from renvoi import UsageError
from renvoi._core.errors import ReadError
from renvoi._follow.resolve.interpret import interpret
from renvoi._read import read
from renvoi._read.dates import day_of
from renvoi._search.web_index import candidates
from renvoi._web.cache import Cache
from renvoi._web.fetch import Reply, retry_after
from renvoi._web.pages import read_page
from renvoi._web.providers.base import hits
from renvoi._web.query import Filters, Query
from renvoi._web.urls import at_text, canonical

URL_LIKE = st.lists(
    st.sampled_from([*"/:@?#&=%[]. \\\n", "%ff", "é", "xn--", "a.b", "::1", "99999", "\ud800"])
).map(lambda pieces: "http://" + "".join(pieces))


def page_of(body, kind):
    headers = httpx2.Headers({"Content-Type": kind.encode("utf-8", "ignore")})
    [hit] = hits("http://a/", "Titre", "")
    return read_page(Reply(hit.url, 200, headers, body), hit, threading.Event())


def query(question, lang="fr"):
    return Query.of(question, lang, Filters())


@pytest.mark.parametrize(
    ("question", "timely"),
    [
        ("Qui est le président actuel d'Haïti ?", True),
        ("Qui dirige Haïti ?", True),
        ("Who is the mayor of Leeds?", True),
        ("Qui dirige Haïti en 1990 ?", False),
        ("Quel temps fait-il aujourd’hui a Jacmel ?", True),
        ("quelle est la derniere version de Python", True),
        ("What is the latest release of Debian?", True),
        ("Qui fut le dernier roi de France ?", False),
        ("Où est né ce dernier ?", False),
        ("Raconte-moi l'histoire d'Haïti", False),
    ],
)
def test_timely_questions(question, timely):
    assert query(question).timely == timely


def test_keywords_loosen_and_hold_no_operator():
    assert query("Combien mesure la tour Eiffel aujourd'hui ?").keywords[-1] == "Eiffel"
    assert query('cours de l\'OR -insource:/a*/ "NOT"').keywords[0] == "cours or insource /a not"


@given(
    st.text(max_size=400) | st.lists(st.sampled_from(["le", "a", "Haïti", "x" * 300])).map(" ".join)
)
def test_a_query_fits_every_provider(text):
    asked = Query.of(text * 9, "fr", Filters.checked(["un-tres-long-nom.example.org"] * 8, None))
    assert len(asked.with_sites) <= 400
    assert len(asked.with_sites.split()) <= 50
    assert all(len(keywords) <= 300 for keywords in asked.keywords)


def test_a_long_request_keeps_its_question():
    assert query("Je prépare un long voyage. " * 30 + "Où est Jacmel ?").text.endswith("Jacmel")


def test_domains():
    filters = Filters.checked(["https://www.Gouv.fr/", ".org", "été.fr", "-blog.gouv.fr"], None)
    admitted = ["gouv.fr", "a.gouv.fr:8080", "b.org", "xn--t-9fab.fr"]
    refused = ["blog.gouv.fr.", "fauxgouv.fr", "gouv.fr.example", "a.com/gouv.fr"]
    assert [host for host in admitted + refused if filters.admits(f"https://{host}/")] == admitted


@pytest.mark.parametrize(
    ("domains", "recency"),
    [(["a b"], None), (["a.fr/page"], None), ([3], None), (3, None), (["a"] * 21, None), ([], "1")],
)
def test_wrong_filters(engine, domains, recency):
    with pytest.raises(UsageError, match="recency" if recency else "domains"):
        engine.stream("Où ?", domains=domains, recency=recency)


def test_canonical_urls():
    same = [
        "https://fr.wikipedia.org/wiki/Haïti?b=2&a=1",
        "http://FR.m.wikipedia.org/wiki/Ha%C3%AFti/?a=1&utm_source=x&b=2#Histoire",
    ]
    others = ["https://a.fr/p?id=1", "https://a.fr/p?id=2", "https://a.fr/P?id=1", "http://m.fr/p"]
    assert len(set(map(canonical, same))) == 1
    assert len(set(map(canonical, [*others, "http://fr/p", "http://a/%e9", "http://a/%e8"]))) == 7


@given(URL_LIKE | st.text(), st.text())
def test_any_result_is_dropped_or_safe_to_use(url, text):
    for hit in hits(url, text, text, text):
        assert hit.url.startswith(("http://", "https://"))
        assert hit.url.isascii()
        assert hit.url.isprintable()
        assert "\n" not in hit.title + hit.snippet
        assert canonical(hit.url)
        assert Filters().admits(hit.url)


@given(st.text())
def test_a_fragment_is_a_stretch_of_its_text_with_no_syntax(text):
    url, _, directive = at_text("https://a.fr/p", text).partition("#:~:text=")
    assert url == "https://a.fr/p"
    assert directive.isascii()
    assert not set(directive) & set("-,&#() ")
    assert unquote(directive) in text


@given(st.text() | st.datetimes().map(str) | st.datetimes().map(lambda d: d.ctime()))
def test_any_date_or_delay_is_understood_or_ignored(text):
    assert (day_of(text) or "") <= ago(-2)
    headers = httpx2.Headers({"Retry-After": text.encode("utf-8", "ignore")})
    assert retry_after(Reply("", 429, headers, b"")) >= 0


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (PAGES["/wiki/Haïti"], ago(20)),
        (PAGES["/actu/portrait"], ago(2500)),
        ('<meta property="article:published_time" content="2024-03-05T10:00">Texte', "2024-03-05"),
        ("<article><header><h1>A</h1><time datetime=2024-03-05></time></header>B", "2024-03-05"),
        ('<meta name="date" content="2999-01-01"><time datetime=1804-01-01>© 2019</time>', None),
        ('<meta name="date" content="2024-13-45">Texte', None),
    ],
    ids=range(6),
)
def test_a_pages_date(page, expected):
    assert read("page.html", page.encode()).date == expected


def test_a_wiki_keeps_its_infobox_and_loses_its_furniture():
    texts = [block.text for block in read("a.html", PAGES["/wiki/Haïti"].encode()).blocks]
    assert texts[:6] == [
        "Forme de l'État : République",
        f"Présidente : {PRESIDENT}",
        "Langues officielles : Créole, Français",
        "Capitale : Port-au-Prince",
        "Superficie : 27 750 km²",
        "Monnaie : Gourde",
    ]
    assert texts[-1].endswith("2 680 mètres.")
    [story] = read("a.html", PAGES["/actu/budget"].encode()).blocks
    assert story.text.startswith("La présidente")


@pytest.mark.parametrize(
    ("kind", "meta", "encoding"),
    [
        ("text/html; charset=ISO-8859-15", "", "iso8859-15"),
        ("text/html", "<meta charset='iso-8859-15'>", "iso8859-15"),
        ("text/html; charset=latin1", "", "cp1252"),
        ("text/html; charset=latin1", "", "utf-8"),
        ("text/html; charset=unicode_escape", "", "cp1252"),
        ("application/octet-stream", "<!DOCTYPE html>", "utf-8-sig"),
        ("text/html", "", "utf-16"),
    ],
)
def test_encodings(kind, meta, encoding):
    text = "Un œuf coûte 2 € à Jérémie, très cher l'été."
    assert page_of(f"{meta}<p>{text}".encode(encoding), kind).excerpts[0].text == text


@given(
    st.sampled_from(["", "text/html; charset=", "text/plain; charset*=", "application/pdf"]),
    st.text(),
    st.binary() | st.text().map(lambda text: f"<meta charset={text}".encode("utf-16-le", "ignore")),
)
def test_any_reply_is_read_or_refused(kind, rest, body):
    with suppress(ReadError):
        assert page_of(body, kind + rest).excerpts


def test_an_infobox_reaches_the_reranker_beside_pages_that_repeat_the_question():
    talk = "<h2>Haïti : monnaie {0}</h2><p>En Haïti, la monnaie a fait débat en {0}.</p>"
    bodies = ["".join(map(talk.format, range(1900, 1960))), PAGES["/wiki/Haïti"]]
    pages = [page_of(body.encode(), "text/html") for body in bodies]
    found = candidates(pages, interpret("Haïti a quelle monnaie ?", [], "fr"), "fr", 5)
    assert any("Gourde" in one.text for one in found["Haïti a quelle monnaie ?"].passages)


def test_a_page_is_read_in_a_worker_that_can_be_stopped(monkeypatch):
    [hit] = hits("http://a/", "Titre", "")
    (stop := threading.Event()).set()
    with pytest.raises(CancelledError):
        read_page(Reply(hit.url, 200, httpx2.Headers(), b"<html>Texte"), hit, stop)
    monkeypatch.setattr("renvoi._web.pages.partial", lambda *_: partial(os._exit, 139))
    with pytest.raises(ReadError, match="139"):
        page_of(b"<p>Texte", "text/html")


def test_the_cache_is_bounded_and_keeps_what_is_used():
    cache = Cache(10)
    for key in "aab":
        cache.put(key, key, 4)
    assert (cache.get("a", 60), cache.get("a", -1)) == ("a", None)
    cache.put("c", "c", 4)
    assert [cache.get(key, 60) for key in "abc"] == ["a", None, "c"]
    cache.put("d", "d", 11)
    assert cache.get("d", 60) is None
