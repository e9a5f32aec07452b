"""A few papers of one household: look-alikes, a lease with its amendment, and two price lists."""

MONTHS = {"octobre": "2 301,10", "novembre": "2 359,53", "décembre": "2 877,20"}
LEASE = """# Contrat de bail n° B-2023-118

Fait à Brest, le 18 août 2023.

Le bailleur est Erwan Floc’h. Le montant du loyer est de 780 euros par mois.
"""
AMENDMENT = """# Avenant au contrat de bail n° B-2023-118

Fait à Brest, le 3 mars 2025.

Cet avenant modifie le bail. Le montant du loyer est de 815 euros par mois.
"""


def payslip(month, net):
    return (
        f"# Bulletin de paie\n\nPériode : {month} 2025\n\nEmployeur : Ateliers Kerlann\n\n"
        f"Emploi : menuisière\n\nSalaire brut : 3 020,00 €\n\nNet payé : {net} €\n"
    )


def prices(year, fee):
    title = f"# Tarifs de la piscine\n\nLe 1er septembre {year}"
    return f"{title}\n\nLe prix d'une entrée est de {fee} euros.\n"


PAPERS = {
    "Logement/bail Floc'h.md": LEASE,
    "Logement/avenant.md": AMENDMENT,
    "Loisirs/2024/tarifs.md": prices(2024, 4),
    "Loisirs/2025/tarifs.md": prices(2025, 5),
    **{f"Travail/paie-{month}.md": payslip(month, net) for month, net in MONTHS.items()},
}


def write_papers(folder, papers=PAPERS):
    for name, text in papers.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def empty(engine):
    """Remove every document and thread of an engine that tests share."""
    engine._workspace.uploads.remove(engine.documents())
    for thread in engine.threads():
        engine.delete_thread(thread.id)
