"""The everyday words of questions on tables. All are folded: no accent and no capital."""

import re
from functools import lru_cache
from typing import Literal

from renvoi._text.language import ANY_FUNCTION_WORD, REQUEST_WORDS
from renvoi._text.spelling import words, wordset

# Money that goes out, or comes in.
Direction = Literal["out", "in"]


@lru_cache(maxsize=1 << 16)
def key_of(word: str) -> str:
    """A folded word without its plural, nor the feminine of a participle."""
    if len(word) > 5 and word.endswith("ies"):
        word = word[:-3] + "y"
    elif (len(word) > 4 and word.endswith(("ches", "shes", "sses", "xes"))) or (
        len(word) > 3 and word.endswith(("s", "x")) and not word.endswith("ss")
    ):
        word = word[:-1]
    word = re.sub(r"(?<=...)ie$", "y", word)
    return re.sub(r"(?:(?<=..e)|(?<=...u)|(?<=ch|sh|ss))e$", "", word)


def keyset(listing: str) -> frozenset[str]:
    """The keys of the words of a listing."""
    return frozenset(map(key_of, listing.split()))


_LETTER = re.compile(r"(?:(?<=\w )[A-HJ-Z]|^[A-Z]$)(?![\w'’.-])")
NEGATIONS = wordset("hors sauf sans excepte non pas except excluding without not besides")
CONJUNCTIONS = wordset("et ou and or vs versus qu que than")
# These change what is asked, so a plan must account for them.
_TELLING = NEGATIONS | wordset("""
    apres avant plus moins more most after before under until since depuis jusqu jusque no nor ni
    aucun aucune autre autres other else same meme pourquoi why comment contre didn doesn don isn
    oui yes may only both
""")
STOP_WORDS = (
    (
        ANY_FUNCTION_WORD
        | REQUEST_WORDS["fr"]
        | REQUEST_WORDS["en"]
        | wordset("""
        jai ya cest quon na ok bon bah ben hey salut coucou svp stp pls plz dire donner indiquer
        connaitre retrouver trouver calculer calcule calculez detailler detaillez afficher affiche
        montrer montrez voir rappeler rappelle souhaiterais souhaite souhaitons aimerions voudrions
        auriez avions avaient etais amabilite gentillesse prie serait possible besoin juste
        find calculate compute work out get got let see need like look up ever every per across
        within throughout over among according via been
    """)
    )
    - _TELLING
    - {"work", "over"}
)

SPENDING = keyset("""
    depense depenser depensons depensez debourse debourser claque claquer crame flambe lache
    englouti sorti consacre investi spend spent spending expense expenditure outgoing blew blown
    splurged forked shelled claim claimed debit debite debited decaissement
""")
_PAYING = keyset("""
    paie paye payer regle coute couter cout frais achat achete paiement reglement preleve paid pay
    cost avance fare panier basket bought buy purchase purchased payment charged
""")
RECEIVING = keyset("""
    recette recu recevoir encaisse encaissement gagne touche percu rapporte revenu rentree credit
    credite vente vendu rentre sell income received receive earned earn earning revenue takings sale
    sold credited
""")
_REFUNDING = keyset("rembourse refunded reimbursed")
MONEY = (
    SPENDING
    | _PAYING
    | RECEIVING
    | _REFUNDING
    | keyset("""
        montant somme argent budget euro eur prix valeur thune fric sous balle pognon amount money
        price value worth pound gbp dollar usd quid buck verse
    """)
)
# What a row may be called, whatever its table.
ROW_NOUNS = keyset("""
    ligne fois operation transaction mouvement ecriture entree paiement reglement achat depense
    recette vente debit credit passage visite intervention plein commande ticket seance trajet
    row line time entry record item payment purchase expense claim sale visit trip order occasion
""")
# What the rows of a list that is not about money may be called.
ITEM_NOUNS = keyset("""
    personne gens membre eleve article produit element people person member product game match
    event race film movie song album episode season title competition tournament player team
""")
# Words that a table may match, but need not: they do not narrow what is asked.
OPTIONAL = (
    MONEY
    | ROW_NOUNS
    | keyset("""
        total totale totaux global globale general ensemble confondu confondue complet cumule
        tableau table feuille fichier classeur liste journal compte comptes donnee export suivi
        chart sheet spreadsheet file list listed ledger log data book account
        alle aller allons venu venue venir viennent vient passe passer mis mettre pris prise
        fait faite effectue realise eu enregistre note figurant figure figurent apparait
        apparaissent represente representent eleve elevent monte montent revient revenu atteint
        habite habitent vivent resident travaille bosse consomme mange parti laisse file existe
        compris comptons etabli donne type sorte niveau cote rayon caisse lieu actuellement
        go went gone going come came comes make made take took taken put logged recorded booked
        worked used use add adds run ran live lives appear appears shown held occur occurred
        represent represents accounted stand totalled totaled amounted eat ate visited played play
        envoye send sent etabli evolution part partent partis va allait etale reparti parcouru roule
        utilise eu connu achete commande ordered ordering drove driven travelled traveled did done
        happened retrouve calcule compte exact exacte precis approximatif environ peu pres deja
        jamais historique resume recap recapitulatif bilan cumulatif trend history summary roughly
        actually whole entire  saisi intervenu feature featured include included located based
        directed released aired built founded written called named scored hold held serve serves
        belong belongs score kind place date jour day nom name far overall combined
    """)
)
# One paper of these kinds is quoted; several may be added up.
PAPER_NOUNS = {
    "invoice": keyset("facture invoice bill invoiced billed"),
    "payslip": keyset("bulletin fiche feuille paie salaire payslip slip salary wage paycheck"),
    "receipt": keyset("quittance recu ticket receipt facture invoice bill"),
    "statement": keyset("releve decompte statement"),
}
QUANTITIES = keyset("quantite qte qty quantity unite unit")
BANK_WORDS = keyset("banque releve compte bank statement account")
PEOPLE = keyset(
    "personne gens salarie employe intervenant payeur people person employee staff payer"
)
# Optional words that still narrow a question: alone, they must not stand for a whole ledger.
NARROWING = keyset("""
    passage visite intervention plein commande ticket seance trajet visit trip order mange eat ate
    note vente vendu sale sold sell caisse rayon book travaille bosse consomme
""")

_SYNONYMS = [
    keyset(line)
    for line in """
        restaurant resto restau restauration dining
        carburant essence gasoil gazole diesel fuel petrol
        course alimentation bouffe nourriture supermarche grocery food
        sante health medical
        loyer rent
        electricite elec electricity edf
        train rail sncf
        depense expense
        vente sale turnover
        emprunt pret loan mortgage
        garde nounou childcare
        taxi cab
        cinema cine
        medecin docteur toubib doctor
        boulangerie boulange boulanger bakery
        enfant gosse gamin kid children
        salaire salary wage
        impaye unpaid outstanding
        voiture auto bagnole car
        virement vire vir transfer transferred
        prelevement prlv prelev
        retrait retire dab distributeur withdrawal withdrew withdrawn atm
        cheque chq
        espece liquide cash
        abonnement abo subscription
        assurance insurance
        loisir leisure
        vetement fringue habillement clothes clothing
        vacance holiday
        telephone tel phone
        pharmacie pharma pharmacy
        veterinaire veto vet
        repas meal
        deplacement travel
        cadeau gift
        heure hour hrs duree duration
        kilometre km kilometrage distance
        quantite qte qty quantity unite unit exemplaire
        categorie poste rubrique category
        magasin enseigne commercant boutique shop store merchant
        fournisseur tiers supplier vendor payee
        client customer
        personne gens salarie employe intervenant people person employee staff
        commune ville city town
        country nation
        bancaire banque bank
        adherent membre licencie inscrit member
        statut etat status
        tva vat
        brut gross
        impot tax
        colocation coloc
        appartement appart
        accepte signe accepted
        refuse rejete rejected refused declined
    """.strip().splitlines()
]
SYNONYMS = {key: group - {key} for group in _SYNONYMS for key in group}


def direction_of(key: str) -> tuple[Direction | None, bool]:
    """The way that a word says money goes, and whether it leaves no doubt."""
    if key in SPENDING:
        return "out", True
    if key in RECEIVING:
        return "in", True
    if key in _PAYING:
        return "out", False
    return ("in" if key in _REFUNDING else None), False


def with_letters_marked(text: str) -> str:
    """A text in which the « A » of « bâtiment A » is no longer taken for a small word."""
    return _LETTER.sub(r"\g<0>ʹ", text)


def content_keys(text: str) -> frozenset[str]:
    """The keys of the words of a label or a value, without its small words."""
    found = words(with_letters_marked(text))
    return frozenset(map(key_of, [word for word in found if word not in STOP_WORDS] or found))


def is_one_slip_apart(first: str, second: str) -> bool:
    """Whether one letter added, dropped, changed or swapped makes one word of the other."""
    if abs(len(first) - len(second)) > 1 or first == second:
        return False
    pairs = enumerate(zip(first, second, strict=False))
    start = next((n for n, (a, b) in pairs if a != b), min(len(first), len(second)))
    a, b = first[start:], second[start:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
