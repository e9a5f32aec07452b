"""The follow step: what a request leans on, by rules alone and with the standard library only.

The engine needs `intent.intent_of` and `resolve.readings`. Another tracker replaces the second.
"""
