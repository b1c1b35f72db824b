// A list of terms. What is being typed is already the last of them, so it cannot be dropped or overlooked.
// Enter takes the text as it is. An option is taken only when it is clicked, or picked with the arrow keys.
const MOST_SHOWN = 60;
let made = 0;

export default {
  props: { label: String, modelValue: Array, options: Array },
  emits: ["update:modelValue"],
  data: () => ({ typed: "", isOpen: false, at: -1, id: `picker-${made++}` }),
  computed: {
    chosen() {
      return this.typed.trim() ? this.modelValue.slice(0, -1) : this.modelValue;
    },
    matching() {
      const part = this.typed.trim().toLowerCase();
      const rank = (option) => (option.toLowerCase() !== part) + !option.toLowerCase().startsWith(part);
      const left = this.options.filter(
        (option) => option.toLowerCase().includes(part) && !this.chosen.includes(option),
      );
      return left.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_SHOWN);
    },
  },
  watch: {
    modelValue(terms) {
      if (terms.at(-1) !== this.typed.trim()) this.typed = "";
    },
  },
  template: `
    <label class="field picker" :for="id" @mousedown="$event.target.id === id || $event.preventDefault()"><span>{{ label
      }}</span>
      <div class="line">
        <Chip v-for="(term, n) in chosen" :text="term" @remove="remove(n)" />
        <input :id :value="typed" role="combobox" :aria-label="label" :aria-expanded="isOpen"
          :aria-controls="id + '-list'"
          :aria-activedescendant="at < 0 ? null : id + '-' + at" aria-autocomplete="list" autocomplete="off"
            spellcheck="false"
          @input="type($event.target.value)" @click="isOpen = true" @blur="finish()"
            @keydown.esc="isOpen = false, at = -1"
          @keydown.down.prevent="move(1)" @keydown.up.prevent="move(-1)"
          @keydown.enter="$event.isComposing || finish(matching[at])" @keydown.tab="finish(matching[at])"
          @keydown.backspace="typed || $event.repeat || remove(chosen.length - 1)">
      </div>
      <ul v-if="isOpen && matching.length" :id="id + '-list'" role="listbox" tabindex="-1">
        <li v-for="(option, n) in matching" :id="id + '-' + n" role="option" :aria-selected="n === at"
          @click.prevent="finish(option)">{{ option }}</li>
      </ul>
    </label>`,
  methods: {
    type(text) {
      const terms = [...this.chosen, text.trim()].filter(Boolean);
      Object.assign(this, { typed: text, isOpen: true, at: -1 });
      this.$emit("update:modelValue", terms);
    },
    finish(option) {
      const text = this.typed.trim();
      const spelt =
        this.options.find((it) => it === text) ?? this.options.find((it) => it.toLowerCase() === text.toLowerCase());
      const terms = [...new Set([...this.chosen, option ?? spelt ?? text])].filter(Boolean);
      Object.assign(this, { typed: "", isOpen: false, at: -1 });
      if (option || text) this.$emit("update:modelValue", terms);
    },
    remove(n) {
      if (n >= 0) this.$emit("update:modelValue", this.modelValue.toSpliced(n, 1));
    },
    move(by) {
      this.isOpen = true;
      this.at = Math.max(-1, Math.min(this.at + by, this.matching.length - 1));
      this.$nextTick(() => this.$el.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }));
    },
  },
};
