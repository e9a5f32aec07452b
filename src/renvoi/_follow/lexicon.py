"""Word classes of French and English, folded. Nouns are in the singular."""

from .._text.spelling import wordset

DEFINITE = wordset("le la les l du au aux the")
DETERMINERS = DEFINITE | wordset("un une des mon ma mes notre nos votre vos an my our your")
OF = wordset("de du des d of")
LOCATIVE = wordset("a au aux en dans sur sous chez avec pour in on at under with for from")
PREPOSITIONS = (OF | LOCATIVE) | wordset("""
    apres avant contre depuis devant entre jusqu par parmi pendant sans selon vers about after
    against before between by during into since to until without
""")
WHICH = wordset("quel quelle quels quelles combien which what many much")
QUESTION_WORDS = WHICH | wordset("""
    comment pourquoi quand ou qui que qu quoi lequel laquelle how why when where who whom whats
""")
COPULAS = wordset("est sont etait etaient sera seront serait fut is are was were s whats")
HAVE = wordset("ai as a avons avez ont avait avaient aura auront aurait")
MODALS = wordset("""
    peut peux puis pouvez peuvent pouvons pourrait pourrais doit dois doivent devrais faut fallait
    veux vais va sait do does did can could should would will must may
""")
SPEAKERS = wordset("je j tu on nous vous i we you")
THIRD_PERSONS = wordset("il ils elle elles")
CLITICS = wordset("ne n se s me m te t le la les l y en lui leur")
CLAUSE_OPENERS = wordset("""
    et mais puis si quand lorsque lorsqu que qu parce car comment pourquoi avant apres sans pour
    and but or so if when while because once after before unless how why without that
""")

TIME_NOUNS = wordset("""
    matin midi soir nuit jour jours-ci temps temps-ci moment semaine week-end weekend mois mois-ci
    annee annee-ci ete hiver automne printemps apres-midi aprem saison trimestre semestre siecle
    lundi mardi mercredi jeudi vendredi samedi dimanche noel morning afternoon evening night day
    week month year summer winter autumn fall spring season quarter century monday tuesday wednesday
    thursday friday saturday sunday christmas
""")
PLACE_NOUNS = wordset("""
    pays ville etat region ile nation capitale commune village continent endroit lieu territoire
    province departement country city town state island place area territory
""")
PERSON_NOUNS = wordset("""
    homme femme personne personnage monsieur dame auteur autrice ecrivain artiste peintre chanteur
    chanteuse acteur actrice joueur joueuse president presidente dirigeant ministre roi reine savant
    chercheur developpeur fondateur man woman person guy author writer artist painter singer actor
    player leader minister king queen scientist developer founder
""")
GROUP_NOUNS = wordset("""
    societe entreprise equipe club groupe organisation organisme association parti marque firme
    company firm team band organization party
""")
# What a person has, rather than a thing.
LIFE_NOUNS = wordset("""
    age naissance mort enfance vie carriere famille pere mere parent fils fille enfant frere soeur
    femme epouse epoux mari metier nationalite biographie parcours oeuvre etude salaire mandat
    successeur predecesseur parti
""")
# What anyone has: « déclarer ses revenus » is about nobody in particular.
BELONGINGS = wordset("""
    impot revenu voiture vehicule velo permis passeport carte compte mot adresse logement maison
    appartement loyer bail jardin chaudiere telephone ordinateur pc enfant bebe chien chat retraite
    conge employeur travail emploi cv entreprise assurance mutuelle banque argent budget facture
    abonnement forfait billet valise sommeil stress sante dent cheveu linge four pain plante dechet
    sante memoire temps vacance papier identite domicile voisin proprietaire medecin
""")
# Nouns that say what kind of thing a name is: « le démon rsyslogd », "the gzip module".
KIND_NOUNS = wordset("""
    logiciel programme outil commande demon service paquet systeme projet module bibliotheque
    fonction classe methode protocole langage format fichier application option utilitaire serveur
    software program tool command daemon package system project library function class method
    protocol language file utility server decorator statement keyword object
""")
# Nouns that are always the something of something: « la capitale », "the default value".
RELATIONAL_NOUNS = wordset("""
    adresse age alternative architecte architecture argument auteur avantage avenir benefice besoin
    bilan budget but capacite capitale caracteristique cas cause chef chiffre climat condition
    configuration consequence contenu contrainte cout createur critere danger date defaut definition
    delai demarche detail devise difference dimension directeur distance document documentation dose
    dossier drapeau duree economie effet effectif emplacement equivalent erreur etape etymologie
    exception exemple explication fin fonctionnalite fonctionnement fondateur forme frais gagnant
    habitant hauteur histoire horaire impact inconvenient ingredient installation interet
    justificatif langue largeur licence lien limite liste longueur maire marche mode monnaie montant
    motif niveau nom nombre nouveaute numero objectif origine parametre piece plafond poids point
    population port precision prerequis president preuve principe prix probleme procedure profondeur
    raison realisateur record regle remede repertoire responsable resultat risque role salaire
    sanction score sens signification solution sortie source statut suite sujet superficie surface
    symptome syntaxe taille tarif taux temps total traitement type usage utilite vainqueur valeur
    variante version vitesse address advantage alternative architect area argument author benefit
    capacity capital case catch climate complexity con consequence cost creator currency deadline
    default depth difference director disadvantage dose downside drawback duration economy effect
    error example feature fee flag founder goal height history length license limit limitation
    location meaning name number origin outcome output parameter people price pro problem purpose
    rate reason requirement risk result return rule schedule side signature size speed status step
    symptom syntax time treatment use value weight width winner
""")
# Verbs, adjectives and adverbs that fit any subject.
LIGHT_WORDS = wordset("""
    actuel actuelle actuellement ailleurs ancien appelle appellent apparu arrive aujourd'hui autant
    avoir beaucoup bien bon bonne cher chose compatible compte concret concrete concretement
    configurer continue continuer coute coutent cree creer davantage demain dernier derniere
    desactiver activer desinstaller deuxieme developpe developper difficile dire dirige disponible
    dure ensuite environ essentiel exact exacte existe existent facile fiable fini fois fonctionne
    fonctionnent general grand grande gratuit grave hier important importante installer jamais legal
    loin longtemps maintenant marche marchent maximal maximale maximum meilleur meilleure mieux
    minimal minimale minimum moins moyen moyenne necessaire normal obligatoire officiel officielle
    passe payant permet permettent petit peu plupart possible pratique precedent precedente precis
    precisement precise preciser premier premiere prend presente principal principale principaux
    prochain rapide recent requis seul seulement simple sinon situe souvent suivant suivante sur
    tard tot toujours troisieme trop trouve trouvent utile utilise utilisent utiliser vaut vient
    viennent vite voir vrai vraiment actually available bad best better big called come current
    currently different difficult earlier easy elaborate else ever expensive far fast first free
    further get go good happen happened important install instead last later long main make maximum
    minimum need needed new next now official often old possible previous provide really require
    required right safe same second simple slow still support supported sure take thing third today
    tomorrow true typical used useful usual usually way work yesterday yet
""")
GENERIC = KIND_NOUNS | RELATIONAL_NOUNS | LIGHT_WORDS

ORDINALS = wordset("""
    premier premiere deuxieme second seconde troisieme quatrieme dernier derniere autre first third
    fourth last other former latter
""")
LIST_NOUNS = wordset(
    "point option solution cas methode exemple element item one case method example"
)


def among(word: str, nouns: frozenset[str]) -> bool:
    """Whether a folded word is one of these, in the singular or the plural."""
    return word in nouns or (word[-1:] in ("s", "x") and word[:-1] in nouns)
