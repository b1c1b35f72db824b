// The list of the work that this browser has kept.
import { wantRows } from "./groups.js";
import { forget, records } from "./storage.js";
import { replace, works } from "./work.js";

const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

function described({ tab, form }) {
  if (tab === "model") {
    const [first, ...others] = lines(form.text);
    const settings = Object.entries(form.params).map(([name, value]) => `${name} = ${value}`);
    return [
      first?.replace(/^# */, "") ?? "An empty model",
      [...settings, ...Object.keys(form.files), others.at(-1)].filter(Boolean).join(", "),
    ];
  }
  const deck = form.standard ? "52 playing cards" : form.file || form.name || lines(form.text).slice(0, 5).join(", ");
  const wants = wantRows(form)
    .filter((row) => row.terms.length)
    .map((row) => row.terms.join(" or "));
  return [deck || "No deck", [`${form.seen} drawn`, ...wants].join("; ")];
}

export default {
  emits: ["close"],
  data: () => ({ kept: null, works }),
  created() {
    this.list();
  },
  template: `
    <Modal title="Recent work" @close="$emit('close')">
      <div class="quiet small">This browser keeps your last 100 questions and models. The server keeps nothing.</div>
      <div v-if="kept && !kept.length">Nothing yet. Whatever you enter is kept here.</div>
      <div v-for="record in kept" :key="record.id" class="line rest recent">
        <button type="button" class="example grow" @click="open(record)">
          <span class="name">{{ record.words[0] }}</span>
          <span class="quiet small">{{ record.words[1] }}</span>
          <span class="quiet small">{{ record.tab === "model" ? "Model" : "Question" }}, {{ new
            Date(record.time).toLocaleString() }}
            {{ works[record.tab].id === record.id ? "(open now)" : "" }}</span>
        </button>
        <Btn v-if="works[record.tab].id !== record.id" icon="delete_outline" label="Forget this" @click="remove(record)"
          />
      </div>
    </Modal>`,
  methods: {
    // The same work is listed once, and forgotten as one.
    async list() {
      const alike = Map.groupBy(await records(), (record) => JSON.stringify(record.form));
      const listed = (same) => ({ ...same[0], ids: same.map(({ id }) => id), words: described(same[0]) });
      this.kept = Object.freeze([...alike.values()].map(listed));
    },
    open({ tab, form, id }) {
      this.$emit("close");
      replace(tab, form, "Opened your earlier work.", id);
    },
    remove({ ids }) {
      ids.filter((id) => !Object.values(works).some((work) => work.id === id)).forEach(forget);
      this.list();
    },
  },
};
