"""The official clients of OpenAI and Perplexity, against the running server."""

import json

import httpx2
import openai
import perplexity
import pytest
from live_server import SIGNED, sent_events
from served_library import CURRENCY, HISTORY, PRESIDENT, served_library, user

from renvoi._engine.workspace import Workspace

ASKED = {"model": "renvoi", "messages": [user(PRESIDENT)]}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with served_library(tmp_path_factory.mktemp("served")) as served:
        yield served


@pytest.fixture(scope="module")
def whole(served):
    return served.openai.chat.completions.create(**ASKED)


@pytest.fixture
def searches(served, monkeypatch):
    """The questions that reach the engine, each with its history."""
    asked, stream = [], Workspace.stream

    def spy(engine, question, **options):
        asked.append((question, history := list(options.pop("history"))))
        return stream(engine, question, history=history, **options)

    monkeypatch.setattr(Workspace, "stream", spy)
    return asked


def text_of(completion):
    return completion.choices[0].message.content


def test_the_models_are_listed(served):
    assert [model.id for model in served.openai.models.list()] == [
        "renvoi",
        "renvoi-research",
        "renvoi-tasks",
    ]


def test_a_completion_cites_with_offsets_that_slice_its_text(whole):
    message = whole.choices[0].message
    assert (whole.model, whole.choices[0].finish_reason) == ("renvoi", "stop")
    assert "🌴 est Jean Exemple, élu en 2024. [1]" in message.content
    assert len(message.annotations) == message.content.count("[1]") > 1
    for link in (annotation.url_citation for annotation in message.annotations):
        assert message.content[link.start_index : link.end_index] == "[1]"
        assert (link.title, link.url) == ("Haïti › Politique", whole.citations[0])


def test_a_document_is_linked_by_its_id_and_never_by_its_path(served, whole):
    url = whole.citations[0]
    assert url.startswith(f"{served.url}/api/documents/")
    assert f"- [1] [Haïti › Politique]({url})" in text_of(whole)
    assert "Jean Exemple" in httpx2.get(url, headers=SIGNED).text
    assert served.folder.name not in whole.to_json()


def test_nothing_is_stored(served, whole):
    assert served.engine.threads() == []


def test_openais_stream_adds_up_to_the_whole_reply(served, whole):
    with served.openai.chat.completions.stream(
        **ASKED, stream_options={"include_usage": True}
    ) as stream:
        deltas = [event.delta for event in stream if event.type == "content.delta"]
        final = stream.get_final_completion()
    assert "".join(deltas) == text_of(final) == text_of(whole)
    assert final.choices[0].message.role == "assistant"
    assert final.choices[0].message.annotations == whole.choices[0].message.annotations
    assert final.usage.total_tokens == 0


def test_a_stream_ends_with_its_sources_then_done(served, whole):
    response = httpx2.post(
        f"{served.url}/chat/completions", headers=SIGNED, json=ASKED | {"stream": True}
    )
    *_, (_, last), (_, done) = sent_events(response.text)
    assert response.headers["content-type"].startswith("text/event-stream")
    assert (last["citations"], done) == (whole.citations, "[DONE]")


def test_perplexitys_client_gets_citations_and_search_results(served, whole):
    completion = served.perplexity.chat.completions.create(
        model="sonar", messages=[user(PRESIDENT)], return_images=True, search_mode="academic"
    )
    first = completion.search_results[0]
    assert text_of(completion) == text_of(whole)
    assert completion.citations == [result.url for result in completion.search_results]
    assert (first.title, first.source) == ("Haïti › Politique", "attachment")
    assert "Jean Exemple" in first.snippet


@pytest.mark.parametrize("mode", [{}, {"stream_mode": "full"}, {"stream_mode": "concise"}])
def test_perplexitys_stream_adds_up_to_the_whole_reply(served, whole, mode):
    chunks = list(served.perplexity.chat.completions.create(**ASKED, stream=True, **mode))
    assert "".join(chunk.choices[0].delta.content for chunk in chunks) == text_of(whole)
    assert text_of(chunks[-1]) == text_of(whole)
    assert chunks[0].citations == chunks[-1].citations == whole.citations
    concise = "concise" in mode.values()
    assert chunks[-1].object == f"chat.completion.{'done' if concise else 'chunk'}"


def test_a_response_has_a_search_then_a_message(served, whole):
    response = served.openai.responses.create(model="renvoi", input=PRESIDENT)
    search, message = response.output
    assert (response.status, response.output_text) == ("completed", text_of(whole))
    assert [source.url for source in search.action.sources] == whole.citations
    assert [note.model_dump(exclude={"type"}) for note in message.content[0].annotations] == [
        note.url_citation.model_dump() for note in whole.choices[0].message.annotations
    ]


def test_a_streamed_response_adds_up_to_the_whole_reply(served, whole):
    with served.openai.responses.stream(model="renvoi", input=[user(PRESIDENT)]) as stream:
        events = list(stream)
        final = stream.get_final_response()
    deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
    notes = [e.annotation for e in events if e.type == "response.output_text.annotation.added"]
    assert "".join(deltas) == final.output_text == text_of(whole)
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert [note.model_dump() for note in notes] == [
        note.model_dump() for note in final.output[1].content[0].annotations
    ]


def test_perplexitys_responses_list_search_results(served, whole):
    response = served.perplexity.responses.create(preset="fast-search", input=PRESIDENT)
    events = list(served.perplexity.responses.create(model="renvoi", input=PRESIDENT, stream=True))
    deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
    [found] = [event for event in events if event.type == "response.reasoning.search_results"]
    assert "".join(deltas) == response.output_text == text_of(whole)
    assert [result.url for result in response.output[0].results] == whole.citations
    assert [(result.id, result.url) for result in found.results] == [*enumerate(whole.citations, 1)]


def test_a_greeting_has_no_search_and_no_list(served):
    response = served.openai.responses.create(model="renvoi", input="Merci !")
    assert ([item.type for item in response.output], response.output_text) == (
        ["message"],
        "Avec plaisir !",
    )


def chat_with_openai(served, messages):
    return text_of(served.openai.chat.completions.create(model="renvoi", messages=messages))


def chat_with_perplexity(served, messages):
    chunks = served.perplexity.chat.completions.create(
        model="sonar", messages=messages, stream=True
    )
    return "".join(chunk.choices[0].delta.content for chunk in chunks)


def chat_with_responses(served, messages):
    return served.openai.responses.create(model="renvoi", input=messages).output_text


def assert_stays_on_haiti(history, currency):
    assert "1804" in history
    assert "« ce pays » → Haïti" in history
    assert "gourde" in currency
    assert "Pérou" not in history + currency


@pytest.mark.parametrize("chat", [chat_with_openai, chat_with_perplexity, chat_with_responses])
def test_three_turns_keep_their_subject(served, chat):
    messages, replies = [{"role": "system", "content": "Tu es un expert du Pérou."}], []
    for question in (PRESIDENT, HISTORY, CURRENCY):
        messages.append(user(question))
        replies.append(chat(served, messages))
        messages.append({"role": "assistant", "content": replies[-1]})
    assert_stays_on_haiti(*replies[1:])


def test_three_turns_go_on_from_a_response_or_from_its_output(served):
    create = served.openai.responses.create
    first = create(model="renvoi", input=PRESIDENT)
    second = create(model="renvoi", input=HISTORY, previous_response_id=first.id)
    third = create(model="renvoi", input=CURRENCY, previous_response_id=second.id)
    assert_stays_on_haiti(second.output_text, third.output_text)
    replayed = create(model="renvoi", input=[user(PRESIDENT), *first.output, user(HISTORY)])
    assert replayed.output_text == second.output_text


def test_a_response_that_was_not_kept_is_not_found(served):
    first = served.openai.responses.create(model="renvoi", input="Bonjour", store=False)
    with pytest.raises(openai.NotFoundError) as raised:
        served.openai.responses.create(model="renvoi", input="Merci", previous_response_id=first.id)
    assert raised.value.code == "response_not_found"


def test_an_old_response_is_forgotten(served, monkeypatch):
    monkeypatch.setattr("renvoi._store.responses._LIFETIME_S", -1)
    create = served.openai.responses.create
    first = create(model="renvoi", input="Bonjour")
    with pytest.raises(openai.NotFoundError):
        create(model="renvoi", input="Merci", previous_response_id=first.id)


def test_an_abstention_is_not_sent_on_as_an_answer(served, searches):
    messages = [user("Quelle est la vitesse de la lumière ?")]
    reply = chat_with_openai(served, messages)
    chat_with_openai(served, [*messages, {"role": "assistant", "content": reply}, user("Merci")])
    assert reply.endswith("**Aucune source** (vos documents)")
    assert searches[-1][1][1] == {"role": "assistant", "content": ""}


def test_the_text_follows_the_language(served):
    english = chat_with_openai(served, [user("What is the speed of light?")])
    preferred = served.perplexity.chat.completions.create(**ASKED, language_preference="English")
    assert english.endswith("**No source** (your documents)")
    assert "(your documents, exact quotes)" in text_of(preferred)


def test_unknown_fields_are_ignored_and_an_attachment_is_said_to_be(served, whole):
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    completion = served.openai.chat.completions.create(
        model="gpt-4o",
        messages=[user([{"type": "text", "text": PRESIDENT}, image])],
        tools=[{"type": "function", "function": {"name": "get_time"}}],
        temperature=2,
        stream=None,
        extra_body={"never_heard_of": {"it": [1]}},
    )
    assert text_of(completion).startswith(f"{text_of(whole)}\n\n> Une pièce jointe")


def test_asking_for_the_web_while_it_is_off_is_said_in_the_text(served):
    completion = served.perplexity.chat.completions.create(**ASKED, search_recency_filter="day")
    body, _, notice = text_of(completion).rpartition("\n> ")
    assert "Jean Exemple" in body
    assert "web" in notice


def test_errors_have_openais_shape(served):
    with pytest.raises(openai.BadRequestError) as empty:
        served.openai.chat.completions.create(model="renvoi", messages=[user(" ")], stream=True)
    with pytest.raises(openai.BadRequestError) as long:
        served.openai.responses.create(model="renvoi", input="What is the " + "very " * 1000)
    with pytest.raises(perplexity.BadRequestError) as wrong:
        served.perplexity.chat.completions.create(
            **ASKED, extra_body={"search_recency_filter": "century"}
        )
    assert (empty.value.code, empty.value.type) == ("empty_question", "invalid_request_error")
    assert long.value.body["message"].startswith("The question is over 4000 characters")
    assert wrong.value.body["error"]["param"] == "search_recency_filter"


TRANSCRIPT = f"<chat_history>\nUSER: {PRESIDENT}\nASSISTANT: Jean Exemple. [1]\n</chat_history>"


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ('{ "title": "…" }', {"title": PRESIDENT}),
        ('{ "tags": ["…"] }', {"tags": []}),
        ('{ "follow_ups": ["…"] }', {"follow_ups": []}),
        ('{ "queries": ["…"] }', {"queries": []}),
        ('{ "text": "…" }', {"text": ""}),
    ],
)
def test_open_webuis_chores_start_no_search(served, searches, form, expected):
    prompt = f"### Task:\nLook at the chat.\n### Output:\nJSON format: {form}\n{TRANSCRIPT}"
    assert json.loads(chat_with_openai(served, [user(prompt)])) == expected
    assert searches == []


LIBRECHAT = "Provide a concise, 5-word-or-less title for the conversation."


@pytest.mark.parametrize("chat", [chat_with_openai, chat_with_perplexity, chat_with_responses])
@pytest.mark.parametrize(
    "messages",
    [
        [user(f"{LIBRECHAT}\n\nConversation:\nUser: {PRESIDENT}\nAI: Jean Exemple.")],
        [{"role": "system", "content": f"{LIBRECHAT}\n||>User:\n{PRESIDENT}\n||>Title:"}],
        [user(PRESIDENT), {"role": "assistant", "content": "Jean Exemple."}, user(LIBRECHAT)],
    ],
)
def test_a_request_for_a_title_starts_no_search(served, searches, chat, messages):
    assert chat(served, messages) == PRESIDENT
    assert searches == []


@pytest.mark.parametrize(
    "sign", [{"model": "renvoi-tasks"}, {"extra_headers": {"X-OpenWebUI-Task": "title_generation"}}]
)
def test_a_chore_can_be_named(served, searches, sign):
    request = {"model": "renvoi", "messages": [user(f"Un titre, vite.\n{TRANSCRIPT}")]} | sign
    assert text_of(served.openai.chat.completions.create(**request)) == PRESIDENT
    assert searches == []


@pytest.mark.parametrize("question", [PRESIDENT, f"<user_query>\n{PRESIDENT}\n</user_query>"])
def test_a_question_under_open_webuis_context_is_searched(served, searches, question):
    context = f"<context>{'Un long passage en JSON. ' * 400}</context>"
    completion = served.openai.chat.completions.create(
        model="renvoi",
        messages=[user(f"### Task:\nRespond to the user query.\n{context}\n\n{question}")],
        extra_headers={"X-OpenWebUI-Task": ""},
    )
    assert [question for question, _ in searches] == [PRESIDENT]
    assert "Jean Exemple" in text_of(completion)
    assert "pièce jointe" not in text_of(completion)
