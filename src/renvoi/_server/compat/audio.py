"""OpenAI's routes for speech to text and text to speech. No audio is kept."""

from contextlib import suppress
from typing import Any, Literal

from fastapi import APIRouter, Request, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from pydantic import BaseModel, Field, ValidationError

from renvoi._core.errors import NotFoundError
from renvoi._core.settings import parse_language
from renvoi._server import limits
from renvoi._server.errors import JSON_FAILURE, is_from_page, language
from renvoi._server.work import infer, workspace_of
from renvoi._text.language import LANGUAGES, detect
from renvoi._voice import audio
from renvoi._voice.errors import AudioError
from renvoi._voice.names import likely_names
from renvoi._voice.readable import readable
from renvoi._voice.spoken import Utterance
from renvoi._voice.synthesis import speak
from renvoi._voice.transcriber import Segment, Transcriber, Transcript

router = APIRouter()

_LANGUAGES = {"fr": "french", "en": "english"}
_MEDIA_TYPES = {"mp3": "audio/mpeg", "opus": "audio/ogg"}


class Dictation(BaseModel):
    """A recording to transcribe. `model`, `prompt` and any other field are ignored."""

    file: UploadFile
    language: str | None = Field(None, description="`fr` or `en`. By default, the one heard.")
    response_format: Literal["json", "text", "srt", "vtt", "verbose_json"] = "json"
    stream: Literal["false"] = "false"
    thread: str | None = Field(None, description="Expect the names of this thread and the library.")


class Speech(BaseModel):
    """A text to read aloud. `model`, `instructions` and any other field are ignored."""

    input: str = Field(min_length=1, description="Markers, addresses and Markdown are not read.")
    voice: object = Field(None, description="`fr` or `en`. Any other takes the text's language.")
    speed: float = Field(1, ge=0.25, le=4)
    response_format: audio.Format = "mp3"
    stream_format: Literal["audio"] = "audio"


_FORM = {"multipart/form-data": {"schema": Dictation.model_json_schema()}}
_SOUND = {"content": {"audio/*": {"schema": {"type": "string", "format": "binary"}}}}


@router.post(limits.AUDIO_PATH, openapi_extra={"requestBody": {"content": _FORM, "required": True}})
async def transcribe(request: Request) -> Response:
    """What is said in a recording. The text is empty if nobody speaks."""
    transcriber: Transcriber = request.app.state.transcriber
    # Were the form a parameter, the server could not start without the extra, which parses it.
    transcriber.check()
    async with request.form(max_files=1) as form:
        try:
            body = Dictation.model_validate(dict(form))
        except ValidationError as error:
            faults = [{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]
            raise RequestValidationError(faults) from error
        data = await body.file.read()
    lang = parse_language(body.language) if body.language else None

    def listen() -> Transcript:
        names = _names(request, body.thread) if body.thread or is_from_page(request) else []
        return transcriber.transcribe(data, language(request), lang, names)

    transcript = await infer(request, listen)
    if body.response_format == "text":
        return PlainTextResponse(f"{transcript.text}\n")
    if body.response_format in ("srt", "vtt"):
        return PlainTextResponse(_subtitles(transcript.segments, vtt=body.response_format == "vtt"))
    reply: dict[str, Any] = {"text": transcript.text}
    if body.response_format == "verbose_json":
        reply |= {"task": "transcribe", "language": _LANGUAGES[transcript.lang]}
        reply["duration"] = transcript.seconds
        reply["segments"] = [
            {"id": index, "seek": round(segment.start * 100), "temperature": 0, **segment._asdict()}
            for index, segment in enumerate(transcript.segments)
        ]
    return JSONResponse(reply)


@router.post(
    "/v1/audio/speech", response_class=Response, responses={200: _SOUND, "default": JSON_FAILURE}
)
async def speech(request: Request, body: Speech) -> Response:
    """A text, read aloud."""
    if len(body.input) > limits.SPEECH_CHARACTERS:
        raise AudioError("speech_too_long", limit=limits.SPEECH_CHARACTERS)
    home, form = workspace_of(request).settings.home, body.response_format
    named = next((lang for lang in LANGUAGES if lang == body.voice), None)
    lang = named or detect(body.input) or language(request)

    def sound() -> bytes:
        utterance = Utterance(readable(body.input, lang), lang)
        return audio.encoded(speak(home, [utterance], body.speed), form)

    return Response(await infer(request, sound), media_type=_MEDIA_TYPES.get(form, f"audio/{form}"))


def _names(request: Request, thread: str | None) -> list[str]:
    workspace, turns = workspace_of(request), []
    # The question is worth hearing even if its thread was deleted.
    with suppress(NotFoundError):
        turns = workspace.thread(thread) if thread else []
    return likely_names(turns, workspace.documents())


def _subtitles(segments: list[Segment], *, vtt: bool) -> str:
    def clock(seconds: float) -> str:
        written = f"00:{seconds // 60:02.0f}:{seconds % 60:06.3f}"
        return written if vtt else written.replace(".", ",")

    header = "WEBVTT\n\n" if vtt else ""
    return header + "".join(
        f"{number}\n{clock(segment.start)} --> {clock(segment.end)}\n{segment.text}\n\n"
        for number, segment in enumerate(segments, 1)
    )
