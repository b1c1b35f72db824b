// The quick question's deck: where it comes from, how it was read, and changes to its counts.
import CardTypes, { INDEX } from "./card_types.js";
import { ask, connection } from "./connection.js";
import { fit, sizes } from "./files.js";
import { wantRows } from "./groups.js";
import { inWords, tell } from "./notice.js";
import { set, setting } from "./parts.js";
import { catalogue, copy, replace, samples } from "./work.js";

const GUESS = [["", "work it out"]];
const MOST_COLUMNS = 40;
const MOST_COUNTS = 300;

// All that belongs to one deck, and must not reach the next.
function withoutDeck(form) {
  const wants = form.wants.filter((row) => !row.sample);
  const emptied = form.wants.length && !wants.length ? [copy(catalogue.want)] : wants;
  return { name: "", file: "", files: {}, reading: {}, types: {}, changes: {}, wants: emptied };
}

export default {
  components: { CardTypes },
  props: { work: Object, read: Object, isRead: Boolean },
  data: () => ({ catalogue, GUESS, INDEX, MOST_COUNTS, isWiping: false }),
  computed: {
    form: (self) => self.work.form,
    // Card data that came in a link has only that deck's cards, and comes before the index.
    usesIndex: ({ form }) => form.reading.attributes === INDEX && !Object.hasOwn(form.files, INDEX),
    columns: (self) => Object.keys({ ...self.read?.types, ...self.form.types }).slice(0, MOST_COLUMNS),
  },
  template: `
    <section class="card">
      <div class="line spread">
        <h2>Deck</h2>
        <Toggle label="Kind of deck" :options="[[false, 'My deck'], [true, '52 playing cards']]"
          :modelValue="form.standard"
          @update:modelValue="setStandard" />
      </div>
      <textarea v-if="!form.standard && !form.file" class="deck-list" rows="5" spellcheck="false" aria-label="Deck list"
        :placeholder="'Paste a deck list or cells from a spreadsheet, or type:\\n24 Land\\n36 Spell'" :value="form.text"
        @beforeinput="isWiping = $event.target.selectionEnd - $event.target.selectionStart >= form.text.trim().length"
        @input="setText($event.target.value)"></textarea>
      <div class="line">
        <Upload :take>Open or drop a deck file</Upload>
        <template v-if="!form.standard">
          <Chip v-for="(_, name) in form.files" :text="name === INDEX ? 'card types from a link' : name"
            @remove="remove(name)" />
          <Chip v-if="usesIndex" text="Magic card types" @remove="remove(INDEX)" />
          <CardTypes v-else @ready="useIndex" />
        </template>
      </div>
      <Warnings :of="isRead ? read.warnings : []" />
      <Fold :title="isRead ? read.summary + ': see how it was read' : 'Not read: correct how it is read'">
        <div v-if="isRead" class="tables deck-table" v-html="read.html"></div>
        <template v-if="!form.standard">
          <h3>Reading options</h3>
          <div class="options">
            <component v-for="([label, choices, placeholder], name) in catalogue.reading"
              :is="choices ? 'Choice' : 'Field'" :label
              v-bind="choices ? { options: [...GUESS, ...Object.entries(choices)] } : { placeholder }"
              :modelValue="setting(form.reading, name)" @update:modelValue="set(form.reading, name, $event)" />
            <Choice v-for="column in columns" :label="'Type of ' + column"
              :options="[...GUESS, ...Object.entries(catalogue.types)]"
              :modelValue="setting(form.types, column)" @update:modelValue="set(form.types, column, $event)" />
          </div>
          <div class="line">
            <Upload :take="takeAttributes">Add attributes from a sheet</Upload>
            <CardTypes v-if="usesIndex" renews @ready="useIndex" />
          </div>
        </template>
      </Fold>
      <Fold v-if="read" title="Change a count, and see what it does">
        <div class="counts">
          <div v-for="[name, copies] in read.counts.slice(0, MOST_COUNTS)" class="line">
            <Btn icon="remove" :label="'One fewer ' + name" @click="change(name, copies, -1)" />
            <b>{{ copies + Number(setting(form.changes, name)) }}</b>
            <Btn icon="add" :label="'One more ' + name" @click="change(name, copies, 1)" />
            <span class="grow">{{ name }}</span>
          </div>
        </div>
        <div v-if="read.counts.length > MOST_COUNTS" class="quiet small">These are the first {{ MOST_COUNTS }}
          names.</div>
      </Fold>
      <div v-if="Object.keys(form.changes).length" class="line changes">
        <span class="quiet">Changed:</span>
        <Chip v-for="(by, name) in form.changes" :text="(by > 0 ? '+' : '−') + Math.abs(by) + ' ' + name"
          @remove="delete form.changes[name]" />
      </div>
    </section>`,
  methods: {
    set,
    setting,
    setText(text) {
      if (this.form.text && (this.isWiping || !text.trim())) {
        this.work.setAside();
        Object.assign(this.form, withoutDeck(this.form));
      }
      this.form.text = text;
    },
    setStandard(standard) {
      const isOwn = wantRows(this.form).some((row) => row.terms.length && !row.sample);
      const wants = isOwn ? this.form.wants.filter((row) => !row.sample) : samples(standard);
      Object.assign(this.form, { standard, wants, changes: {} });
    },
    change(name, copies, by) {
      const change = Number(setting(this.form.changes, name)) + by;
      if (copies + change < 0) tell(`The deck holds no ${name} to take out.`);
      else set(this.form.changes, name, change);
    },
    // A file that is refused replaces nothing, unless the visitor wants to correct how it is read.
    async take(name, data) {
      if (!fit(sizes({ data }))) return;
      if (connection.isLost) tell(`${name} will be opened when the server answers again.`);
      const { Opened, Failed } = await ask("open_deck", { text: name, data });
      const open = () => {
        const { text, name: source, file, files } = Opened.form;
        const deck = { standard: false, text: text || this.form.text, name: source, file, files };
        replace("question", { ...this.form, ...withoutDeck(this.form), ...deck }, `Opened ${name}.`);
      };
      if (!Failed) return open();
      tell(`${inWords(Failed)} Your deck is as it was.`, Opened && { label: "Open it and correct it", act: open });
    },
    takeAttributes(name, data) {
      const { file, files, reading } = this.form;
      const own = [file, this.form.name].includes(name) ? `attributes of ${name}` : name;
      const both = { ...(file && { [file]: files[file] }), [own]: data };
      if (fit(sizes(both))) Object.assign(this.form, { files: both, reading: { ...reading, attributes: own } });
    },
    // The index may be new, so the deck is read again even if it already names it.
    useIndex() {
      const { file, files, reading } = this.form;
      if (this.usesIndex) return this.work.touch();
      this.work.setAside();
      const own = file ? { [file]: files[file] } : {};
      Object.assign(this.form, { files: own, reading: { ...reading, attributes: INDEX } });
    },
    remove(name) {
      this.work.setAside();
      if (name === this.form.file) return Object.assign(this.form, withoutDeck(this.form));
      delete this.form.files[name];
      delete this.form.reading.attributes;
    },
  },
};
