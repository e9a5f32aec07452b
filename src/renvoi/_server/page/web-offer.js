// The offer to send a question to the web, with what would be sent and to whom.

import { el } from "./dom.js";
import { button } from "./icons.js";
import { t } from "./language.js";
import { chooseScope, state } from "./state.js";

export function webOffer(answer, again) {
  const recipients = state.status.web_recipients;
  if (!recipients) return null;
  const offer = (label, hint, accept) => el("div.web-offer", el("p", hint), button("", "web", t(label), accept));
  const query = answer.withheld_query;
  if (query) {
    const scope = answer.scope === "web" ? "web" : "both";
    return offer("sendQuery", t("queryGoesTo", { query, recipients }), () => again({ scope, approved_query: query }));
  }
  if (answer.notices.some(({ code }) => code === "old_source")) {
    return offer("recentPages", t("questionGoesTo", { recipients }), () => again({ scope: answer.scope, recency: "year" }));
  }
  if (!answer.abstained || answer.scope !== "documents") return null;
  const hint = t("questionGoesTo", { recipients });
  if (state.documentCount) return offer("widenWeb", hint, () => again({ scope: "both" }));
  return offer("searchWeb", hint, () => {
    chooseScope("web");
    again({ scope: "web" });
  });
}
