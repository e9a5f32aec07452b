"""A small library of papers: a lease and what changes it, three payslips, two quotes and mail."""

from email.message import EmailMessage

LEASE = """# Contrat de location

Entre Madame Yvonne Castagnier, bailleur, et Monsieur Basile Ferrand, locataire.

## Article 1 – Loyer

Le loyer mensuel est fixé à 720 € hors charges. La provision sur charges est de 60 € par mois.

## Article 2 – Dépôt de garantie

Le dépôt de garantie est de 700 €. Il est restitué dans les deux mois qui suivent la remise des
clés.

## Article 3 – Usage des lieux

Sont interdits :

- les barbecues sur le balcon ;
- les antennes paraboliques ;
- le linge aux fenêtres.

Fait à Albi, le 3 mars 2022.
"""
AMENDMENT = """# Avenant n° 1 au contrat de location du 3 mars 2022

À compter du 1er avril 2024, le loyer mensuel est porté à 755 € hors charges.

Les autres clauses sont inchangées.

Fait à Albi, le 12 mars 2024.
"""
PAYSLIP = """# Bulletin de paie

Employeur : Tuileries du Tarn

Salarié : Basile Ferrand

Période : {month} 2025

Salaire brut : {gross} €

Net imposable : {taxable} €

Net payé : {net} €

Solde de congés payés : {leave} jours
"""
PAYSLIPS = {
    "scan0042.md": ("mars", "2 410,00", "1 951,20", "1 870,44", "11"),
    "scan0007.md": ("avril", "2 530,00", "2 048,35", "1 963,57", "13,5"),
    "doc.md": ("mai", "2 470,00", "1 999,78", "1 917,01", "9"),
}
QUOTE = """# Devis n° {number}

Entreprise : {firm}

Date : {day}

Objet : déménagement d'Albi à Rodez

Total HT : {net} €

Total TTC : {total} €

Un acompte de {deposit} % est demandé à la commande.
"""
QUOTES = {
    "a.md": ("VD-311", "Valdorin", "04/06/2025", "1 100,00", "1 320,00", 30),
    "b.md": ("QS-874", "Quessac", "09/06/2025", "1 250,00", "1 500,00", 20),
}
MAILS = {
    "1.eml": (
        "Stage de voile",
        "Mon, 05 May 2025 09:00:00 +0200",
        "Bonjour,\n\nLe stage de voile aura lieu le 7 juillet 2025. Le prix du stage est de 140 €.",
    ),
    "2.eml": (
        "Re: Stage de voile",
        "Tue, 20 May 2025 09:00:00 +0200",
        "Bonjour,\n\nLe stage est finalement reporté au 21 juillet 2025. Le reste ne change pas.",
    ),
}


def write_papers(folder):
    """Write the library's files into a folder, and return it."""
    folder.mkdir(parents=True, exist_ok=True)
    texts = {"bail.md": LEASE, "Document (2).md": AMENDMENT}
    for name, (month, gross, taxable, net, leave) in PAYSLIPS.items():
        texts[name] = PAYSLIP.format(
            month=month, gross=gross, taxable=taxable, net=net, leave=leave
        )
    for name, values in QUOTES.items():
        fields = ("number", "firm", "day", "net", "total", "deposit")
        texts[name] = QUOTE.format(**dict(zip(fields, values, strict=True)))
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    for name, (subject, date, body) in MAILS.items():
        mail = EmailMessage()
        mail["From"], mail["To"] = "Club nautique <club@voile.example>", "basile@ferrand.example"
        mail["Subject"], mail["Date"] = subject, date
        mail.set_content(body)
        (folder / name).write_bytes(mail.as_bytes())
    return folder
