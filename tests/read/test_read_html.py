import pytest
from outlines import blocks, kinds, refusal, texts, zipped

from renvoi._read import read

LINKS = '<li><a href="/a">Accueil</a><li><a href="/b">Tarifs</a><li><a href="/c">Contact</a>'
PROSE = "La mairie ouvre à neuf heures, du lundi au vendredi, sauf les jours fériés."


def test_a_page_keeps_its_title_date_and_anchors():
    page = """<title> La mairie </title><meta name="date" content="2024-03-05T10:00">
        <h1>Mairie</h1><section id="horaires"><h2>Horaires<a class="headerlink">¶</a></h2>
        <p>Ouverte sur 9 m<sup>2</sup><sup><a href="#n1">1</a></sup>.</p>
        <ul><li>le lundi</li></ul><pre>a\n  b</pre></section>"""
    outline = read("mairie.html", page.encode())
    assert (outline.title, outline.date) == ("La mairie", "2024-03-05")
    assert [(block.kind, block.text) for block in outline.blocks] == [
        ("text", "Ouverte sur 9 m²."),
        ("item", "le lundi"),
        ("code", "a\n  b"),
    ]
    assert outline.blocks[0].place[:2] == (("Mairie", "Horaires"), "horaires")


@pytest.mark.parametrize(
    "furniture",
    [
        "<nav>Accueil</nav>",
        f"<ul>{LINKS}</ul>",
        "<header>Bienvenue</header>",
        "<footer>Mentions légales</footer>",
        '<div id="footer">Mentions légales</div>',
        '<div class="cookies">Des cookies <button>OK</button></div>',
        '<p style="display: none">Caché</p>',
        "<script>alert('a')</script><style>p {}</style><!-- note -->",
        "<button>Envoyer</button>",
    ],
)
def test_furniture_is_dropped(furniture):
    assert texts("a.html", f"<body>{furniture}<p>{PROSE}</p>") == [PROSE]


@pytest.mark.parametrize(
    "content",
    [
        '<div class="menu">{}</div>',
        '<section id="cookies">{}</section>',
        "<article><header>{}</header></article>",
        '<footer class="footnotes">{}</footer>',
        '<div role="tabpanel" hidden>{}</div>',
        "<h3><button>{}</button></h3>",
        "<form><fieldset><legend>{}</legend></fieldset></form>",
        "</body></html><p>{}</p>",
        "<table><tr><td><h2>Titre</h2><td>{}<tr><td><td></table>",
    ],
)
def test_content_that_looks_like_furniture_is_kept(content):
    assert texts("a.html", f"<p>{PROSE}</p>" + content.format("Soupe")) == [PROSE, "Soupe"]


def test_links_that_end_a_sentence_are_kept():
    assert texts("a.html", f"<p>Voir :</p><ul>{LINKS}</ul>")[1:] == ["Accueil", "Tarifs", "Contact"]


def test_definitions():
    entry, item = blocks(
        "a.html",
        '<dl><dt id="f">f(x)</dt><dd>Calcule.</dd></dl><dl><div><dt>TVA<dd>une taxe</div></dl>',
    )
    assert (entry.text, entry.place.term, entry.place.anchor) == ("Calcule.", "f(x)", "f")
    assert (item.kind, item.text) == ("item", "TVA : une taxe")


def test_merged_cells():
    table = """<table><caption>Barème</caption>
        <thead><tr><th rowspan=2>Site<th colspan=2>Prix<tr><th>HT<th>TTC</thead>
        <tfoot><tr><td>Total<td>30<td>36</tfoot>
        <tbody><tr><td rowspan=2>Lyon<td>10<td>12<tr><td>20<td>24</tbody></table>"""
    assert kinds("a.html", table) == [
        ("text", "Barème"),
        ("row", "Site : Lyon ; Prix HT : 10 ; Prix TTC : 12"),
        ("row", "Site : Lyon ; Prix HT : 20 ; Prix TTC : 24"),
        ("row", "Site : Total ; Prix HT : 30 ; Prix TTC : 36"),
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><th>Pays<td>Haïti<tr><th>Devise<td>gourde", ["Pays : Haïti", "Devise : gourde"]),
        (
            "<tr><td>run()<td>Il lance une tâche.<tr><td>stop()<td>Il met fin à tout.",
            ["run() : Il lance une tâche.", "stop() : Il met fin à tout."],
        ),
        ("<tr><th><th>Prix<tr><td>Café<td>2 €", ["Café ; Prix : 2 €"]),
        ("<tr><th colspan=999999999>Nom<th>Âge<tr><td colspan=999999999>Zoé<td>3", None),
    ],
)
def test_tables_with_odd_headers(rows, expected):
    assert texts("a.html", f"<table>{rows}</table>") == (expected or ["Nom : Zoé ; Âge : 3"])


def book(**extra):
    chapter = "<html><head><title/></head><body><h1>{}</h1><p>{}</p></body></html>"
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="O/p.opf"/></container>',
            "O/p.opf": """<package xmlns="http://www.idpf.org/2007/opf"><title>Contes</title>
                <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
                <item id="b" href="t/%C3%A9t%C3%A9.xhtml" media-type="application/xhtml+xml"/>
                <item id="n" href="n.xhtml" media-type="application/xhtml+xml"/>
                <itemref idref="n"/><itemref idref="b"/><itemref idref="a"/></package>""",
            "O/n.xhtml": f"<html><body><nav><ol>{LINKS}</ol></nav></body></html>",
            "O/a.xhtml": chapter.format("Hiver", "Il neige."),
            "O/t/été.xhtml": chapter.format("Été", "Il fait chaud."),
            **extra,
        }
    )


def test_a_book_is_read_in_the_order_of_its_spine():
    outline = read("contes.epub", book())
    assert outline.title == "Contes"
    assert [(*block.place.headings, block.text) for block in outline.blocks] == [
        ("Été", "Il fait chaud."),
        ("Hiver", "Il neige."),
    ]


def test_a_book_is_locked_by_its_chapters_and_not_by_its_fonts():
    def scrambling(path):
        return book(**{"META-INF/encryption.xml": f'<e><CipherReference URI="{path}"/></e>'})

    assert refusal("a.epub", scrambling("O/a.xhtml")) == "encrypted_file"
    assert len(texts("a.epub", scrambling("O/font.otf"))) == 2
