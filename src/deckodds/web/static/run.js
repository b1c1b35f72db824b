// One view's run: its progress, and its results or its error.
import { reactive } from "vue";
import { order, stop } from "./connection.js";

const PATIENCE_MS = 400; // Before progress or an error is shown. Half-typed text is usually wrong.
const all = [];

export const cancelAll = () => all.forEach((run) => run.cancel());

// `shown` is fresh only from its own order's reply until the next edit. The browser alone decides that.
export function newRun(slot, hear = () => {}) {
  let timer;
  let onPatience;
  const run = reactive({
    state: "idle", // or waiting, running, done, failed, cancelled
    id: 0,
    shown: null,
    isFresh: false,
    error: null,
    progress: null,
    isBusy: () => run.state === "waiting" || run.state === "running",
    outdate() {
      clearTimeout(timer);
      stop(slot);
      Object.assign(run, { state: "idle", isFresh: false, progress: null });
    },
    start(fields) {
      clearTimeout(timer);
      Object.assign(run, { state: "waiting", isFresh: false, progress: null, id: order(slot, fields, heard) });
      onPatience = () => Object.assign(run, { state: "running", error: null });
      timer = setTimeout(() => onPatience(), PATIENCE_MS);
    },
    cancel() {
      if (!run.isBusy()) return;
      clearTimeout(timer);
      stop(slot);
      Object.assign(run, { state: "cancelled", error: null });
    },
  });

  function heard(update) {
    const { Shown, Progressed, Done, Failed } = update;
    if (Failed) {
      // An estimate outlasts a limit, but not a fault in the model that its trials missed.
      run.isFresh &&= Failed.is_limit;
      onPatience = () => {
        Object.assign(run, { state: "failed", error: Failed });
        hear(update);
      };
      return run.state === "running" && onPatience();
    }
    if (Progressed) run.progress = Progressed;
    if (Shown) {
      const { figures, mark, warnings, figures_only } = Shown;
      const shown = figures_only && run.shown ? { ...run.shown, figures, mark, warnings, figures_only } : Shown;
      Object.assign(run, { shown: Object.freeze(shown), isFresh: true, error: null });
    }
    if (Done) {
      clearTimeout(timer);
      Object.assign(run, { state: "done", error: null });
    }
    hear(update);
  }

  all.push(run);
  return run;
}
