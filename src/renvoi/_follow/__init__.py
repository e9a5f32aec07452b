"""The follow step: what a request leans on, by rules alone. docs/follow-ups.md has the method.

The engine needs `intent.intent_of` and `resolve.readings`. `pointers`, `reminder` and what they
import serve `renvoi.suite` too, so may use nothing but the standard library.
"""
