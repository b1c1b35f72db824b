// The model: an editor, its files and parameters, and the gallery of examples.
import CardTypes from "./card_types.js";
import Code from "./code.js";
import { ask, connection } from "./connection.js";
import Controls from "./controls.js";
import { download, fit, saveBlob, sizes } from "./files.js";
import { inWords, tell } from "./notice.js";
import Results from "./results.js";
import { catalogue, replace, works } from "./work.js";

const METHODS = [
  ["auto", "Auto"],
  ["exact", "Exact"],
  ["simulate", "Simulate"],
];

export default {
  components: { CardTypes, Editor: Code, Controls, Results },
  props: { dark: Boolean },
  data: () => ({ catalogue, METHODS, work: works.model, found: [], fault: null, showsExamples: false }),
  computed: { form: (self) => self.work.form },
  watch: {
    "work.jumps"() {
      Object.assign(this, { found: [], fault: null });
    },
  },
  template: `
    <div class="stack form" :data-trusted="form.trusted">
      <section class="card">
        <div class="line spread">
          <h2>Model</h2>
          <div class="line">
            <Btn icon="auto_stories" @click="showsExamples = true">Examples</Btn>
            <Upload multiple :take>Add a file</Upload>
            <Btn icon="save_alt" label="Save the model" @click="save" />
          </div>
        </div>
        <Editor :text="form.text" :fault :dark @edit="setText" />
        <div class="line"><Chip v-for="(_, name) in form.files" :text="name" @remove="remove(name)" /></div>
        <div class="line spread">
          <span class="quiet small grow">Tab indents. Esc and then Tab leaves the editor.</span>
          <Choice class="how" label="Method" :options="METHODS" v-model="form.method" />
        </div>
        <Fold title="The language in brief">
          <div v-for="(meaning, phrase) in catalogue.phrases" class="phrase"><code>{{ phrase }}</code><div
            class="quiet small">{{ meaning }}</div></div>
          <div class="small">
            Write if, for, while and def as in Python. The examples show mulligans and best play.
            <a href="/language" target="_blank">The whole language</a>
          </div>
        </Fold>
      </section>
      <Controls :params="form.params" :found />
      <Modal v-if="showsExamples" class="gallery" title="Examples" @close="showsExamples = false">
        <div class="examples">
          <button v-for="example in catalogue.examples" type="button" class="example" @click="openExample(example)">
            <span class="name">{{ example.title }}</span><span class="quiet small">{{ example.summary }}</span>
          </button>
        </div>
      </Modal>
    </div>
    <Results :work @heard="heard">
      <template #remedy="{ remedy }">
        <Btn v-if="remedy === 'trust'" icon="play_arrow" @click="trust">I trust it: run it</Btn>
        <CardTypes v-if="remedy === 'card data'" @ready="work.touch()" />
      </template>
    </Results>`,
  methods: {
    // The visitor vouches for a model that came in a link. It is then answered again.
    trust() {
      this.form.trusted = true;
    },
    setText(text, wipes) {
      if (wipes) this.work.setAside();
      this.form.text = text;
    },
    heard({ Parameters, Shown, Failed }) {
      if (Shown || Failed) this.fault = Failed?.at ? { at: Failed.at, text: inWords(Failed) } : null;
      if (!Parameters) return;
      // A default that is edited in the model takes effect, so what was set in its place goes.
      const edited = Parameters.found.filter((now) =>
        this.found.some((it) => it.name === now.name && it.default !== now.default),
      );
      this.found = Parameters.found;
      this.work.tidy((form) => edited.forEach(({ name }) => delete form.params[name]));
    },
    async take(name, data) {
      if (!/\.(odds|zip)$/i.test(name)) {
        const files = { ...this.form.files, [name]: data };
        if (Object.keys(this.form.files).includes(name)) this.work.setAside();
        if (fit(sizes(files))) this.form.files = files;
        return;
      }
      if (connection.isLost) tell(`${name} will be opened when the server answers again.`);
      const { Opened, Failed } = await ask("open_model", { text: name, data });
      if (Failed) return tell(`${inWords(Failed)} Your model is as it was.`);
      const files = /\.zip$/i.test(name) ? Opened.form.files : this.form.files; // A bare model may load those.
      replace("model", { ...Opened.form, files }, [`Opened ${name}.`, ...Opened.warnings].join(" "));
    },
    remove(name) {
      this.work.setAside();
      delete this.form.files[name];
    },
    save() {
      const { text, files, params, method } = this.form;
      const isBare = method === "auto" && !Object.keys({ ...files, ...params }).length;
      if (isBare) saveBlob("model.odds", new Blob([text]));
      else download("save_model", { model: this.form });
    },
    openExample({ title, form }) {
      this.showsExamples = false;
      replace("model", form, `Opened the example “${title}”.`);
    },
  },
};
