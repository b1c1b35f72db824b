// The address holds a link to the open tab, and the browser's history entry names the records of both tabs.
import { watch } from "vue";
import { ask, stop } from "./connection.js";
import { inWords } from "./notice.js";
import { note, records } from "./storage.js";
import { openTab, works } from "./work.js";

export const LONGEST_LINK = 500_000; // Browsers refuse an address of a megabyte or two.
const LONGEST_READ = 12_000_001;
const PAUSE_MS = 300; // Browsers limit how often the address may change.

let timer;
let isArriving = true;
let linkFault = () => {};

const entry = () => ({ tab: openTab.value, question: works.question.id, model: works.model.id });

// A link to an earlier edit never stays in the address.
function follow() {
  clearTimeout(timer);
  stop("address");
  if (isArriving) return;
  const isCurrent = JSON.stringify(history.state) === JSON.stringify(entry());
  if (location.hash || !isCurrent) history.replaceState(entry(), "", location.pathname);
  timer = setTimeout(async () => {
    const { Linked } = await ask("encode", { [openTab.value]: works[openTab.value].form }, "address");
    if (Linked?.link.length <= LONGEST_LINK) history.replaceState(entry(), "", `#${Linked.link}`);
  }, PAUSE_MS);
}

async function openLink(link) {
  const { Opened, Failed } = await ask("decode", { text: link.slice(0, LONGEST_READ) });
  if (Failed) return linkFault(`${inWords(Failed)} What is shown below is not from that link.`);
  works[Opened.tab].open(Opened.form);
  openTab.value = Opened.tab;
}

// The first release kept each tab as a link, for as long as the browser's tab lived. Gives whether the address is old.
async function takeOverLinks() {
  const [opened, tab] = ["opened", "tab"].map((key) => note("sessionStorage", key));
  for (const key of Object.keys(works)) {
    if (note("sessionStorage", key)) await openLink(note("sessionStorage", key));
  }
  if (tab in works) openTab.value = tab;
  ["tab", ...Object.keys(works)].forEach((key) => note("sessionStorage", key) && note("sessionStorage", key, ""));
  return tab && !opened && performance.getEntriesByType("navigation")[0]?.type === "reload";
}

// A reload or a step back returns to its records. A new visit takes up the newest, and then opens any link.
async function arrive(isFirst) {
  isArriving = true;
  follow();
  const [named, link] = [history.state, location.hash.slice(1)];
  const kept = named || isFirst ? await records() : [];
  for (const [tab, work] of Object.entries(works)) {
    const record = kept.find((it) => (named ? it.id === named[tab] : it.tab === tab));
    if (record && record.id !== work.id) work.open(record.form, record.id);
    if (isFirst) work.past = [];
  }
  openTab.value = named?.tab ?? kept[0]?.tab ?? openTab.value;
  const isKept = named ? works[named.tab].id === named[named.tab] : isFirst && (await takeOverLinks());
  if (link && !isKept) await openLink(link);
  isArriving = false;
  follow();
}

export async function followAddress(onLinkFault) {
  linkFault = onLinkFault;
  await arrive(true);
  watch(() => [openTab.value, works.question.edits, works.model.edits], follow);
  addEventListener("popstate", () => arrive(false));
}
