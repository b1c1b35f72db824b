// The right-hand side of the page: the answer, and the views that are a click away.
import Chart, { picture } from "./chart.js";
import { connection } from "./connection.js";
import { download, save, saveBlob } from "./files.js";
import { inWords, tell } from "./notice.js";
import { cancelAll, newRun } from "./run.js";

const VIEWS = {
  answer: "Answer",
  working: "Working",
  strategy: "Strategy",
  play: "Sample play",
  convergence: "Convergence",
};

// The answer always follows the form. Another view is made from that answer, only while it is open, and only once.
export default {
  components: { Chart },
  props: { work: Object },
  emits: ["heard"],
  data() {
    const hear = (view) => (view === "answer" ? (update) => this.$emit("heard", update) : undefined);
    const runs = Object.fromEntries(
      Object.keys(VIEWS).map((view) => [view, newRun(`${this.work.tab} ${view}`, hear(view))]),
    );
    return { runs, connection, view: "answer", picked: "", seed: 1, label: "", printsOnly: false };
  },
  computed: {
    answer: (self) => self.runs.answer,
    run: (self) => self.runs[self.view],
    shown: (self) => self.run.shown,
    // The run that the visitor is waiting for.
    awaited: ({ run, answer }) => (run.state === "idle" ? answer : run),
    isAnswered: ({ answer }) => answer.isFresh && !answer.shown.figures_only,
    views() {
      const left = this.answer.shown?.has_choices ? "convergence" : "strategy";
      return Object.entries(VIEWS).filter(([view]) => view !== left);
    },
    points: ({ answer }) => (answer.shown?.points ?? []).map((name, n) => [n, name]),
    point: ({ answer, picked }) => Math.max(0, answer.shown?.points.indexOf(picked) ?? 0),
    plays: ({ answer }) => [
      ["", "any play"],
      ...(answer.shown?.yes_or_no ?? []).map((it) => [it, `a play where: ${it}`]),
    ],
    where: ({ plays, label }) => (plays.some(([it]) => it === label) ? label : ""),
    isDue() {
      const canStart = ["play", "convergence"].includes(this.view) || this.answer.state === "done";
      return this.view !== "answer" && this.run.state === "idle" && this.isAnswered && canStart;
    },
    mark: ({ run, shown }) => (!shown ? "" : run.isFresh ? shown.mark : "Out of date"),
    doing({ awaited }) {
      if (awaited.state !== "running") return awaited.state === "cancelled" ? "Cancelled." : "";
      const doing = connection.isLost ? "waiting for the server" : awaited.progress?.doing || "working";
      return `${doing[0].toUpperCase()}${doing.slice(1)}…`;
    },
    peek({ answer: { state, error, shown, isFresh } }) {
      if (state === "failed") return inWords(error);
      const [lead] = shown?.figures ?? [];
      return isFresh ? `${shown.mark}: ${lead ? `${lead.value} ${lead.label}` : "see the answer"}` : "…";
    },
  },
  watch: {
    "work.edits": { handler: "refresh", immediate: true, flush: "sync" },
    // The server has forgotten the results that the views and downloads are of.
    "connection.returns"() {
      if (this.answer.state !== "cancelled") this.refresh();
    },
    views(views) {
      if (!views.some(([view]) => view === this.view)) this.view = "answer";
    },
    view(_, old) {
      if (old !== "answer" && this.runs[old].isBusy()) this.runs[old].outdate();
    },
    point() {
      this.outdateViews();
    },
    where() {
      this.runs.play.outdate();
    },
  },
  created() {
    this.$watch(
      () => this.isDue && [this.view, this.run.id],
      (isDue) => isDue && this.startView(),
      { flush: "post" },
    );
  },
  template: `
    <button type="button" class="peek" @click="$refs.card.scrollIntoView()">{{ peek }}</button>
    <section ref="card" class="card results" aria-label="Results">
      <Tabs :options="views" v-model="view" />
      <div v-if="view !== 'answer'" class="line">
        <Choice v-if="points.length" class="grow" label="Point of the sweep" :options="points" :modelValue="point"
          @update:modelValue="picked = points[$event][1]" />
        <template v-if="view === 'play'">
          <Choice v-if="plays.length > 1" class="grow" label="Show" :options="plays" :modelValue="where"
            @update:modelValue="label = $event" />
          <Toggle v-if="shown?.printed" label="What to show" :options="[[false, 'Every step'], [true, 'Only prints']]"
            v-model="printsOnly" />
          <Btn icon="shuffle" @click="dealAgain">Deal again</Btn>
        </template>
      </div>
      <div class="run" :data-view="view" :data-tab="work.tab" :data-state="awaited.state"
        :data-fresh="run.isFresh ? 'yes' : 'no'">
        <div class="line status">
          <span class="line" role="status">
            <span v-if="mark" class="mark" :data-mark="mark">{{ mark }}</span><span class="quiet">{{ doing }}</span>
          </span>
          <Btn v-if="awaited.state === 'running'" class="last" icon="close" @click="cancelAll">Cancel</Btn>
          <Btn v-if="awaited.state === 'cancelled'" icon="refresh" @click="again">Run again</Btn>
          <div v-if="awaited.state !== 'running'" class="line actions">
            <template v-if="view === 'answer'">
              <slot name="actions" :isAnswered />
              <Btn icon="download" @click="exported('csv')">CSV</Btn>
              <Btn icon="download" @click="exported('json')">JSON</Btn>
            </template>
            <Btn v-if="view === 'strategy'" icon="download" @click="isReady() && save(shown.download)">CSV</Btn>
            <Btn v-if="view === 'answer' || view === 'convergence'" icon="download" @click="savePicture">PNG</Btn>
          </div>
        </div>
        <progress v-if="awaited.state === 'running'" aria-label="Progress"
          v-bind="awaited.progress?.share ? { value: awaited.progress.share } : {}"
          :key="!awaited.progress?.share"></progress>
        <div v-if="awaited.error" class="problem" role="alert">
          <div v-for="fault in [awaited.error, ...(awaited.error.others ?? [])]" class="fault">
            <div class="message">{{ fault.message }}</div>
            <div class="hint">{{ fault.hint }}</div>
          </div>
          <div class="line remedies">
            <slot name="remedy" :term="awaited.error.term" :remedy="awaited.error.remedy" />
            <Btn v-if="awaited.error.seed" icon="replay" @click="replay(awaited.error.seed)">Show a play that meets
              this</Btn>
          </div>
        </div>
        <div v-if="shown" :key="view" class="shown">
          <div v-if="shown.figures.length" class="figures">
            <div v-for="figure in shown.figures" class="figure">
              <div class="label">{{ figure.label }}</div>
              <div class="value">{{ figure.value }}</div>
              <div class="detail quiet"><div v-for="detail in figure.details">{{ detail }}</div></div>
            </div>
          </div>
          <div v-if="shown.fault" class="problem">
            <div class="message">This play stops. {{ shown.fault.message }}</div>
            <div class="hint">{{ shown.fault.hint }}</div>
          </div>
          <Warnings :of="shown.warnings" />
          <div class="stack rest-shown" :class="{ behind: shown.figures_only }">
            <div v-if="shown.comparison" class="tables comparison" v-html="shown.comparison"></div>
            <Chart v-for="(chart, n) in shown.charts" :key="n + chart.kind" :chart />
            <pre v-if="printsOnly && shown.printed" class="printed">{{ shown.printed }}</pre>
            <div v-else-if="shown.html" class="tables" v-html="shown.html"></div>
            <div v-if="shown.caption" class="caption quiet">{{ shown.caption }}</div>
          </div>
        </div>
      </div>
    </section>`,
  methods: {
    cancelAll,
    save,
    outdateViews() {
      Object.values(this.runs).forEach((run) => run !== this.answer && run.outdate());
    },
    refresh() {
      this.outdateViews();
      this.answer.start({ job: "answer", [this.work.tab]: this.work.form });
    },
    startView() {
      const { view: job, work, answer, point, seed, where } = this;
      this.run.start({ job, [work.tab]: work.form, answer: answer.id, point, seed, text: where });
    },
    replay(seed) {
      this.view = "play";
      this.runs.play.start({ job: "replay", model: this.work.form, seed });
    },
    again() {
      if (this.answer.state === "done") this.run.outdate();
      else this.refresh();
    },
    dealAgain() {
      if (!this.isAnswered) return tell("There is no answer yet to deal a play of.");
      this.seed = Math.floor(Math.random() * 2 ** 32);
      this.run.outdate();
    },
    isReady() {
      const isReady = this.run.isFresh && !this.shown.figures_only;
      if (!isReady) tell("There is nothing to download until what you have entered is answered.");
      return isReady;
    },
    exported(format) {
      if (this.isReady()) download("export", { answer: this.answer.id, text: format });
    },
    async savePicture() {
      if (!this.isReady()) return;
      if (!this.shown.charts.length) return tell("This answer has no chart. A want, a number or a sweep gives one.");
      saveBlob("odds.png", await picture(this.$refs.card, this.shown.mark));
    },
  },
};
