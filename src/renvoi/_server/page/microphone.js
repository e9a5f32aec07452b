// The microphone: what is said into it, cut at the pauses, as WAV.

import { t } from "./language.js";

const ONSET_S = 0.15;
const LEAD_S = 0.8;
const LONGEST_S = 60;
const FLOOR_S = 3;
const ABOVE_THE_FLOOR = 3;
const QUIETEST = 0.008;
// What the browser fails to cancel of the answer's own sound must not pass for an interruption.
const QUIETEST_OVER_SPEECH = 0.04;
const REFUSALS = { NotAllowedError: "microphoneRefused", NotFoundError: "microphoneAbsent" };

/** Calls `starts()` when someone speaks, `ends(wav)` after a `pause` of so many seconds, and `lost()` if it is unplugged. */
export async function openMicrophone({ pause, starts, ends, lost, isEchoing }) {
  if (!navigator.mediaDevices) throw new Error(t("microphoneInsecure"));
  // Whisper does better with the noise than with what is left once it is suppressed.
  const audio = { channelCount: 1, echoCancellation: true, noiseSuppression: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch((error) => {
    throw new Error(t(REFUSALS[error.name] ?? "microphoneBusy"));
  });
  const context = new AudioContext();
  const close = () => {
    stream.getTracks().forEach((track) => track.stop());
    context.close();
  };
  await context.audioWorklet.addModule(`${location.origin}/page/capture.js`).catch(() => {
    close();
    throw new Error(t("unreachable"));
  });
  const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  context.createMediaStreamSource(stream).connect(capture);
  stream.getTracks()[0].onended = lost;

  let frames = [];
  let levels = [];
  let loud = 0;
  let quiet = 0;
  let speaking = false;
  const flush = () => {
    const said = speaking && wav(frames, context.sampleRate);
    [frames, loud, speaking] = [[], 0, false];
    return said;
  };
  capture.port.onmessage = ({ data: frame }) => {
    const seconds = frame.length / context.sampleRate;
    const level = Math.hypot(...frame) / Math.sqrt(frame.length);
    levels = [...levels.slice(-FLOOR_S / seconds), level];
    const least = !speaking && isEchoing() ? QUIETEST_OVER_SPEECH : QUIETEST;
    const isLoud = level > Math.max(least, ABOVE_THE_FLOOR * Math.min(...levels));
    loud = Math.max(0, loud + (isLoud ? seconds : -seconds));
    quiet = isLoud ? 0 : quiet + seconds;
    frames.push(frame);
    if (speaking) {
      if (quiet > pause || frames.length * seconds > LONGEST_S) ends(flush());
    } else if (loud > ONSET_S) {
      speaking = true;
      starts();
    } else frames = frames.slice(-LEAD_S / seconds);
  };
  return {
    /** Gives what was being said, if anything. */
    close() {
      capture.port.onmessage = null;
      close();
      return flush();
    },
  };
}

function wav(frames, rate) {
  const samples = frames.map((frame) => Int16Array.from(frame, (value) => Math.max(-1, Math.min(1, value)) * 32767));
  const size = samples.reduce((sum, part) => sum + part.byteLength, 0);
  const format = [Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(rate, rate * 2), Uint16Array.of(2, 16)];
  return new Blob(["RIFF", Uint32Array.of(36 + size), "WAVEfmt ", ...format, "data", Uint32Array.of(size), ...samples]);
}
