"""Answers that are computed from tables, and from sets of papers. See docs/tables.md.

    wording     what a question asks for, from its words alone
    catalogue   the tables of a library: `ledgers` and `papers`
    planner     a plan for one table, or why there is none
    run         its result, from SQLite
    working     that result in words

`compute` joins these steps, and `claims` uses them to check a sentence.
"""
