"""The words by which a text says that it changes something."""

import re

from renvoi._text.spelling import fold

# « À compter de sa notification » starts a delay, and dates no change.
FROM_NOW_ON = r"a (?:partir|compter) d(?:u|e(?! (?:sa|son|leur|la (?:recep|notifi|signa))))"
# « le loyer est porté à », "has moved to", « finalement »
_CHANGE = re.compile(
    r"\b(?:(?:porte|ramene|reduit|releve|abaisse|revalorise)e?s? (?:de [^.]{1,20} )?a"
    r"|(?:reporte|decale|avance|deplace|repousse|prolonge|proroge|recule|modifie|revise|remplace|supprime"
    r"|augmente|annule|corrige)e?s?(?! par ecrit)"
    r"|(?:pass|tomb|mont|descend|grimp)(?:e|ent|era|eront)? (?:[^.]{1,24} )?(?:a|de \d)"
    r"|ramener|reporter|decaler|devien(?:t|nent|dra)|n'(?:est|a|aura|sera) plus|desormais"
    r"|dorenavant"
    r"|finalement|contrairement a|au lieu d|maintenant|substitu\w+|reajust\w+|porter|reprend"
    r"|(?:a|ont) change"
    r"|evolue|des le \d\w*|depuis (?:le|ce|hier|\w+di)\b"
    r"|now|^from (?:\d|next|\w+(?:ary|ber)\b|march|april|may|june|july|august)\w*"
    rf"|{FROM_NOW_ON}|et non\b|nouve(?:l|lle|au|aux|lles)"
    r"|rais(?:ed|es)(?! [£$€\d])"
    r"|(?:increas|reduc|lower|extend|chang|mov|postpon|reschedul|amend|revis|replac|correct"
    r"|cancell?|vari|push|delet)(?:ed|es)|(?:will|to) (?:rise|increase|change|move|fall|go up)"
    r"|rises|goes up|becomes?|(?:comes?|goes|drops?) (?:down )?to|(?:beginning|starting"
    r"|effective) [^.]{3,40}\d"
    r"|as of|has (?:changed|moved)|instead|brought forward|instead of|no longer|from now on"
    r"|new)\b"
)
# « annule et remplace », « rectificatif », "supersedes"
_REVISION = re.compile(
    r"\b(?:avenant n|(?:annule et |se substitue|qui )?remplace(?:nt)? (?:le|la|les|celle|celui|l')"
    r"|rectifi\w+|erratum|correction|contrairement a|revision|revalorisation|par erreur|une erreur"
    r"|changement d|modification d|nouve\w+ (?:tarif|prix|horaire|date|montant|condition)s?"
    r"|supersedes?|replaces|amendment|addendum|please (?:ignore|disregard)|my mistake"
    r"|(?:rent|price|fee|salary|pay) (?:review|increase|change)|change (?:of|to))"
)
_FOR_OTHERS = re.compile(
    r"\b(?:(?:seule?s les|pour les|aux|que les) nouve(?:aux|lles) (?:adher|arriv|client|contrat"
    r"|embauch|entrant|inscri|locataire|resident|souscri)|ne vous concerne pas"
    r"|(?:for|to|only) new (?:customers|families|joiners|members|starters|tenants)"
    r"|(?:not|n't) (?:affect|apply to) you\b)"
)
_NO_CHANGE = re.compile(
    r"\b(?:inchangee?s?|ne (?:change|bouge)\w* pas|(?:n'est|ne sont) pas (?:modifi|revis"
    r"|augment)\w+"
    r"|(?:reste|demeure)(?:nt)? (?:l[ae]s? memes?|identiques?|applicables?|fixee?s?|a \d)"
    r"|maintenue?s?|(?:est|sont) toujours|(?:is|are) still"
    r"|unchanged|(?:stay|remain)s?|no change|not chang\w+|same)\b"
)


def concerns_others(text: str) -> bool:
    """Whether a sentence gives a value that is only for newcomers, and not for its reader."""
    return bool(_FOR_OTHERS.search(fold(text)))


def states_no_change(text: str) -> bool:
    """Whether a sentence says that something stays as it was."""
    return bool(_NO_CHANGE.search(fold(text)))


def states_a_change(text: str) -> bool:
    """Whether a sentence presents its value as a new one."""
    return bool(_CHANGE.search(fold(text)))


def announces_a_revision(text: str) -> bool:
    """Whether a title or an opening says that its paper changes an earlier one."""
    return bool(_REVISION.search(fold(text)))
