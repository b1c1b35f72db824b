// The one message at the foot of the page, and the reasons why a button cannot act.
import { reactive } from "vue";
import { connection } from "./connection.js";

export const notice = reactive({ text: "", action: null });

export function tell(text, action = null) {
  Object.assign(notice, { text, action });
}

export const inWords = ({ message, hint }) =>
  [message, hint]
    .filter(Boolean)
    .map((part) => (/[.?]$/.test(part) ? part : `${part}.`))
    .join(" ");

export function serverIsThere() {
  if (connection.isLost) tell("That needs the server, which does not answer. Is deckodds serve still running?");
  return !connection.isLost;
}
