// One turn: the question, the steps, the sources, the answer and its verdicts.

import { computationView } from "./computation.js";
import { announce, reporting, toast } from "./dialogs.js";
import { el, fill, refill } from "./dom.js";
import { exportLinks } from "./exports.js";
import { followupLine } from "./followup.js";
import { button, icon, note } from "./icons.js";
import { t, tight } from "./language.js";
import { modelList } from "./models.js";
import { prose } from "./prose.js";
import { selectionName } from "./selection.js";
import { closestPassages, sourceCards } from "./sources.js";
import { readButton } from "./speaker.js";
import { state } from "./state.js";
import { noticeList, verdictList } from "./verdicts.js";
import { webOffer } from "./web-offer.js";
import { WORDS } from "./words.js";
import { writerPanel } from "./writer.js";

const LONG_QUESTION = 140;
const SILENCE_MS = 3000;
// These steps come between two of writing, and leave no trace.
const WAITS = ["step_load", "step_queue"];

export class TurnView {
  #followup = el("div");
  #steps = el("div.steps");
  #searches = el("ul.searches");
  #sources = el("div");
  #preview = el("div.preview");
  #prose = el("div.prose");
  #closest = el("div");
  #silence = el("div.silence", { role: "status" });
  #silenceTimer = null;
  #foot = el("div.foot");
  #unfold = button(".quiet.unfold", "chevron", t("earlierAnswer"), () => this.fold(false));
  #seen = [];
  #drawn = { sources: [], sentences: [], evidence: [] };
  running = true;
  /** Stops waiting for the model, and has the question answered with quotes. */
  quoteNow = null;

  /** `again(changes)` asks the same question once more. */
  constructor(request, signal, again) {
    Object.assign(this, { request, signal, again, question: request.question });
    const heading = el(request.question.length > LONG_QUESTION ? "h2.question.long" : "h2.question", tight(request.question));
    this.downloads = el("div.downloads", modelList(signal), writerPanel(signal));
    const parts = [heading, this.#followup, this.#steps, this.#searches, this.downloads, this.#sources, this.#preview, this.#prose, this.#silence, this.#closest, this.#foot];
    this.element = el("article.turn", { tabindex: -1 }, this.#unfold, el("div.turn-body", parts));
  }

  /** A turn that was asked again makes way for the new one. */
  fold(folded) {
    if (this.#unfold === document.activeElement) this.element.focus();
    this.element.classList.toggle("folded", folded);
  }

  take(event) {
    const drawn = this.#drawn;
    // Quotes come all at once, and only the answer says whether their passages answer.
    if (["sources", "text", "verdict", "layout"].includes(event.kind)) {
      if (!this.#usesModel || (event.kind !== "sources" && !drawn.sources.length)) return;
      this.#awaitModel(event.kind === "sources" ? "modelSilent" : "modelPaused");
    }
    switch (event.kind) {
      case "step":
        return this.#step(event.step);
      case "progress":
        return this.#progress(event);
      case "follow-up":
        return fill(this.#followup, followupLine(event.followup));
      case "sources":
        drawn.sources = event.sources;
        fill(this.#preview, event.quote && [el("small", t("bestQuote")), el("blockquote", event.quote)]);
        return fill(this.#sources, sourceCards(drawn));
      case "text":
        return ([...this.#prose.querySelectorAll("p, li, td, pre")].at(-1) ?? this.#prose).append(el("span.draft", event.text));
      case "verdict":
        drawn.sentences.push(event.sentence);
        return drawn.evidence.push(event.evidence);
      case "layout":
        return refill(this.#prose, prose(event.nodes, drawn, { drafting: true }));
      case "answer":
        announce(`${t("answered")} ${event.display.summary}`);
        return this.show(event);
      case "stopped":
      case "failed":
        this.#end();
        fill(this.#steps);
        return fill(this.#foot, event.message ? note("unsupported", event.message) : note("info", t("stopped")), this.#actions(null, null, event.code));
    }
  }

  show({ answer, display, selection }) {
    this.#end();
    const drawn = Object.assign(this.#drawn, answer, { evidence: display.evidence });
    const correct = (subject) => this.again({ subject });
    fill(this.#followup, answer.followup && followupLine(answer.followup, display.subjects, correct));
    const searched = answer.sources.length || answer.abstained;
    const took = t("seconds", { n: Math.max(0.1, answer.timings.total) });
    const limit = selection && el("span.limit", icon(selection.folder ? "folder" : "filter"), selectionName(selection, { inFull: true }));
    fill(this.#steps, searched && [el("span", icon(answer.scope), `${t(`searched_${answer.scope}`)} · ${took}`), limit]);
    fill(this.#closest, closestPassages(drawn));
    refill(this.#sources, sourceCards(drawn));
    this.#prose.lang = answer.lang;
    refill(this.#prose, prose(display.nodes, drawn));
    fill(this.#foot, noticeList(display, answer.lang), computationView(answer) ?? verdictList(display, drawn), webOffer(answer, this.again), this.#actions(answer, display));
  }

  get #usesModel() {
    return state.status.chat_model && !this.request.quotes;
  }

  /** If nothing more comes, say what is awaited, and offer to do without it. */
  #awaitModel(key) {
    clearTimeout(this.#silenceTimer);
    if (this.#silence.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    fill(this.#silence);
    if (!key) return;
    const offer = () => fill(this.#silence, el("span", t(key)), button("", null, t("quoteNow"), () => this.quoteNow()));
    this.#silenceTimer = setTimeout(offer, SILENCE_MS);
  }

  #step(step) {
    if (step === "write") {
      Object.assign(this.#drawn, { sentences: [], evidence: [] });
      fill(this.#prose);
    }
    const key = step === "write" && !this.#usesModel ? "step_quote" : `step_${step}`;
    if (!(key in WORDS)) return;
    this.#seen = [...this.#seen.filter((one) => one !== key && one !== "step_write" && !WAITS.includes(one)), key];
    const item = (one) => el(one === key ? "span.current" : "span", icon(one === key ? "spinner" : "check"), t(one));
    fill(this.#steps, this.#seen.map(item));
    announce(t(key));
  }

  /** A report lists its searches, and then the sections that it writes. */
  #progress({ step, question }) {
    const line = t(`progress_${step}`, { question });
    const earlier = this.#searches.lastElementChild;
    earlier?.firstElementChild.replaceWith(icon("check"));
    earlier?.classList.remove("current");
    if (!earlier) this.#searches.append(el("li", icon("info"), t("researchStop")));
    this.#searches.append(el("li.current", icon("spinner"), line));
    announce(line);
  }

  #end() {
    this.#searches.remove();
    this.#preview.remove();
    this.running = false;
    this.downloads.remove();
    this.#awaitModel(null);
  }

  #actions(answer, display, failure) {
    const lost = answer?.abstained;
    const isGone = ["selection_gone", "folder_gone"].includes(failure);
    const hasDocuments = state.documentCount > 0;
    return el(
      "div.actions",
      (lost || isGone) && this.request.selection && button("", "library", t("widenLibrary"), () => this.again({ selection: null })),
      lost && hasDocuments && answer.scope === "web" && button("", "both", t("widenDocuments"), () => this.again({ scope: "both" })),
      lost && el("a.button", { href: "#/library" }, icon("add"), t("addDocuments")),
      display && !lost && copyButton(display),
      display && !lost && exportLinks(answer, display),
      display && readButton(display, this.signal),
      button(answer ? ".quiet.retry" : ".retry", "retry", t("retry"), () => this.again(isGone ? { selection: state.selection } : {})),
    );
  }
}

export function copyButton(display) {
  const copy = reporting(async () => {
    // A page that is not served securely has no clipboard, but may still answer a copy command.
    const write = (event) => {
      event.clipboardData.setData("text/plain", display.markdown);
      event.preventDefault();
    };
    document.addEventListener("copy", write);
    const done = document.execCommand("copy");
    document.removeEventListener("copy", write);
    if (!done) await navigator.clipboard.writeText(display.markdown);
    toast(t("copied"));
  });
  return button(".quiet", "copy", t("copy"), copy);
}
