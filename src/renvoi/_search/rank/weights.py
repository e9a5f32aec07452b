"""The tuned constants of ranking.

Each was picked among a few values on the sets of docs/quality.md, and suits only this reranker.
Scores and bonuses are in its logits: above 0, a passage is a likely answer.
"""

# A passage is on the topic above this score, or above a lower one if it has all the query's words.
RELEVANT_SCORE = -3.0
RELEVANT_SCORE_WITH_EVERY_WORD = -4.5
MISSING_WORDS_PENALTY = 3.0
# A passage this far under the best is not listed.
MAX_LISTED_GAP = 5.0
# No other interpretation can beat this score, so none is reranked.
UNBEATABLE_SCORE = 7.0
# A candidate whose priority is this far under the first's is not reranked for variety's sake.
MAX_PRIORITY_GAP = 8.0
# Past the best passage, how much the priority counts in the order.
PRIORITY_SHARE = 2.0

# The bonus of the search's first result.
FIRST_RESULT_BONUS = 1.0
# What a lower hybrid score costs, for each unit of cosine: more in the queue than in the score.
PRIORITY_PER_COSINE = 40.0
SCORE_PER_COSINE = 16.0
# The search favours what repeats a follow-up's subject, which the answer need not do.
SCORE_PER_COSINE_IN_FOLLOW_UP = 8.0

HEADING_MATCH_BONUS = 2.0
DEFINITION_BONUS = 1.0
HINTS_BONUS = 1.5
OTHER_LANGUAGE_PENALTY = 0.7
SUBJECT_ELSEWHERE_IN_DOCUMENT_PENALTY = 2.0
SUBJECT_ABSENT_PENALTY = 8.0
MAX_SCORE_WITHOUT_SUBJECT = -5.5
