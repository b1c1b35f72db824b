// What the visitor has entered in each tab. Every change is kept in the browser at once, and can be undone.
import { reactive, ref, watch } from "vue";
import { tell } from "./notice.js";
import { keep } from "./storage.js";

export const catalogue = await (await fetch("/catalogue.json")).json();

const MOST_STEPS = 500;
const PAUSE_MS = 1000; // Typing in one field without such a pause is one step.

// Texts are shared between the copies, so a step costs little however large the files are.
export function copy(value) {
  if (Array.isArray(value)) return value.map(copy);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)]));
}

// The wants that the page put there go when their deck does. One that the visitor touches loses the mark.
export const samples = (standard) => catalogue.samples[Number(standard)].map((row) => ({ ...copy(row), sample: true }));

function workOf(tab, first) {
  const work = reactive({
    tab,
    form: copy(first),
    id: null, // Of its record, once it has one.
    edits: 0,
    steps: 0, // The edits that are the visitor's own.
    jumps: 0, // How often the form was replaced as a whole.
    past: [],
    future: [],
  });
  let isOwn = false; // Whether this page made the record. Another tab may have any other open, so it is never changed.
  let present = { form: copy(first), id: null, isOwn };
  let text = JSON.stringify(first);
  let typing = {};

  function commit() {
    if (!isOwn) work.id = `${Date.now()}-${Math.random()}`;
    isOwn = true;
    keep({ id: work.id, tab, time: Date.now(), form: copy(work.form) });
  }

  function settle(isOwnEdit = true) {
    present = { form: copy(work.form), id: work.id, isOwn };
    text = JSON.stringify(work.form);
    work.edits++;
    work.steps += isOwnEdit;
  }

  function remember() {
    work.past = [...work.past.slice(-MOST_STEPS), Object.freeze(present)];
    work.future = [];
  }

  function noticeEdit() {
    if (JSON.stringify(work.form) === text) return;
    const field = document.activeElement?.closest("input, textarea, .editor");
    if (!field || field !== typing.field || Date.now() - typing.time > PAUSE_MS) remember();
    typing = { field, time: Date.now() };
    commit();
    settle();
  }

  function jump(step) {
    Object.assign(work, { form: copy(step.form), id: step.id, jumps: work.jumps + 1 });
    [isOwn, typing] = [step.isOwn, {}];
  }

  function move(from, to, otherwise) {
    noticeEdit();
    if (!from.length) return tell(otherwise);
    to.push(Object.freeze(present));
    jump(from.pop());
    if (isOwn) commit();
    settle();
  }

  watch(() => JSON.stringify(work.form), noticeEdit);
  return Object.assign(work, {
    undo: () => move(work.past, work.future, "There is nothing to undo here. Recent has your earlier work."),
    redo: () => move(work.future, work.past, "There is nothing to redo."),
    // Replaces the form. The old one stays in its record. `id` is that of a record that already holds the new one.
    open(form, id = null) {
      noticeEdit();
      remember();
      jump({ form: { ...copy(first), ...copy(form) }, id, isOwn: false });
      if (!id) commit();
      settle();
    },
    // The change that follows wipes out what is there, so that stays in its record and is a step of its own.
    setAside() {
      [isOwn, typing] = [false, {}];
    },
    // Has the form answered again, when something that it depends on has changed.
    touch: () => work.edits++,
    // A change that follows from the last one, and is undone with it.
    tidy(change) {
      noticeEdit();
      change(work.form);
      if (JSON.stringify(work.form) === text) return;
      commit();
      settle(false);
    },
  });
}

export const works = {
  question: workOf("question", { ...catalogue.first.question, wants: samples(false) }),
  model: workOf("model", catalogue.first.model),
};
export const openTab = ref("question");

// Puts other work in a tab, says so, and offers the old work back until the next change.
export function replace(tab, form, said, id = null) {
  works[tab].open(form, id);
  openTab.value = tab;
  offer(works[tab], said, "Undo it", works[tab].undo);
}

// The offer lapses with the next edit, after which it would do something else.
export function offer(work, said, label, act) {
  const steps = work.steps;
  tell(said, { label, act, stands: () => work.steps === steps });
}
