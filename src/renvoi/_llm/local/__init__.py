"""The built-in writer: a language model that Renvoi fetches and runs itself. See docs/models.md.

origin     which file a name stands for
download   a file of the hub, resumed if it was cut
convert    a publisher's weights, as a GGUF file
files      those steps, after checking the disk and the memory
worker     the process in which llama.cpp runs
process    how it is started and stopped
runtime    that process, started once, and its `line` of turns
prompt     a short prompt, for a processor
model      all this, as a turn uses it
"""
