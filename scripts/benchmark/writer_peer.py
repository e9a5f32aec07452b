"""LlamaIndex's chat engine on Ollama, which writer.py runs in its own environment.

It reads the documents, Ollama's URL and the questions as JSON, and prints the seconds until the
first word of each. It finds passages by keywords, which takes no time worth counting.
"""

import json
import sys
import time

from llama_index.core import Document, Settings, SimpleKeywordTableIndex
from llama_index.core.chat_engine import CondensePlusContextChatEngine
from llama_index.core.node_parser import SentenceSplitter
from llama_index.llms.ollama import Ollama

# LlamaIndex's own defaults are two chunks of 1,024 tokens.
CHUNKS, WINDOW, LONGEST_REPLY = 2, 4096, 40


def main() -> None:
    order = json.load(sys.stdin)
    options = {"num_predict": LONGEST_REPLY, "num_thread": order["threads"]}
    Settings.llm = Ollama(
        order["model"],
        base_url=order["url"],
        context_window=WINDOW,
        request_timeout=900,
        temperature=0,
        additional_kwargs=options,
    )
    documents = [Document(text=text) for text in order["texts"]]
    index = SimpleKeywordTableIndex(SentenceSplitter().get_nodes_from_documents(documents))
    Settings.llm.complete("Bonjour")
    seconds = []
    for questions in order["threads_of_questions"]:
        retriever = index.as_retriever(retriever_mode="simple", num_chunks_per_query=CHUNKS)
        engine = CondensePlusContextChatEngine.from_defaults(retriever)
        for question in questions:
            began = time.perf_counter()
            reply = engine.stream_chat(question)
            moments = [time.perf_counter() for token in reply.response_gen if token]
            seconds.append((moments[0] - began, len(reply.source_nodes)))
            print(f"The peer: {seconds[-1][0]:.1f} s for {question}", file=sys.stderr)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
