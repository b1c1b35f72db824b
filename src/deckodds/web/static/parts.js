// Small components that the forms share.
import { takeEach } from "./files.js";

const Btn = {
  props: { icon: String, label: String },
  template: `
    <button type="button" class="btn" :class="{ round: label }" :aria-label="label" :title="label">
      <i v-if="icon" aria-hidden="true" :data-icon="icon"></i><slot />
    </button>`,
};

// The value stays a text, as it was typed. A count has no steps of its own, which a scroll wheel could turn unseen.
const Field = {
  props: { label: String, modelValue: String, placeholder: String, count: Boolean },
  emits: ["update:modelValue"],
  template: `
    <label class="field" :class="{ count }"><span>{{ label }}</span>
      <input :value="modelValue" :placeholder :inputmode="count ? 'numeric' : null" autocomplete="off"
        spellcheck="false"
        @input="$emit('update:modelValue', $event.target.value)" @keydown.up="step($event, 1)"
          @keydown.down="step($event, -1)">
    </label>`,
  methods: {
    step(event, by) {
      if (!this.count || !/^\d{0,9}$/.test(this.modelValue)) return;
      event.preventDefault();
      this.$emit("update:modelValue", String(Math.max(0, Number(this.modelValue) + by)));
    },
  },
};

// `options` are pairs of a value and its words. A value that is no option, as from a link, is shown as it is.
const Choice = {
  props: { label: String, modelValue: [String, Number], options: Array },
  emits: ["update:modelValue"],
  computed: {
    all() {
      const isKnown = this.options.some(([value]) => value === this.modelValue);
      return isKnown ? this.options : [...this.options, [this.modelValue, this.modelValue]];
    },
  },
  template: `
    <label class="field"><span>{{ label }}</span>
      <select :aria-label="label" @change="$emit('update:modelValue', all[$event.target.selectedIndex][0])">
        <option v-for="[value, words] in all" :selected="value === modelValue">{{ words }}</option>
      </select>
    </label>`,
};

const Toggle = {
  props: { label: String, modelValue: [String, Boolean], options: Array },
  emits: ["update:modelValue"],
  template: `
    <div class="switch" role="group" :aria-label="label">
      <button v-for="[value, words] in options" type="button" :aria-pressed="value === modelValue"
        @click="value !== modelValue && $emit('update:modelValue', value)">{{ words }}</button>
    </div>`,
};

const Tabs = {
  props: { modelValue: String, options: Array },
  emits: ["update:modelValue"],
  template: `
    <div class="tabs" role="tablist" @keydown.left="move(-1)" @keydown.right="move(1)">
      <button v-for="[value, words] in options" :key="value" type="button" role="tab"
        :aria-selected="value === modelValue"
        @click="$emit('update:modelValue', value)">{{ words }}</button>
    </div>`,
  methods: {
    move(by) {
      const tabs = [...this.$el.children];
      const next = tabs.at((tabs.indexOf(document.activeElement) + by) % tabs.length);
      next.focus();
      next.click();
    },
  },
};

const Chip = {
  props: { text: String },
  emits: ["remove"],
  template: `<span class="chip"><span>{{ text }}</span><Btn icon="cancel" :label="'Remove ' + text"
    @click.prevent="$emit('remove')" /></span>`,
};

const Upload = {
  props: { take: Function, multiple: Boolean },
  template: `
    <Btn icon="upload_file" @click="$refs.input.click()"><slot /></Btn>
    <input ref="input" type="file" hidden :multiple @change="picked">`,
  methods: {
    picked({ target }) {
      takeEach([...target.files], this.take);
      target.value = "";
    },
  },
};

const Modal = {
  props: { title: String },
  emits: ["close"],
  mounted() {
    this.$el.showModal();
  },
  template: `
    <dialog :aria-label="title" @close="$emit('close')" @click.self="$el.close()"><div class="card">
      <div class="line spread"><h2>{{ title }}</h2><Btn icon="close" label="Close" @click="$el.close()" /></div>
      <slot />
    </div></dialog>`,
};

// What it holds is only made while it is open.
const Fold = {
  props: { title: String },
  data: () => ({ isOpen: false }),
  template: `
    <details @toggle="isOpen = $el.open"><summary>{{ title }}</summary><div v-if="isOpen" class="stack"><slot
      /></div></details>`,
};

const Warnings = {
  props: { of: Array },
  template: `<div v-if="of?.length" class="warnings"><div v-for="warning in of" class="warning">{{ warning
    }}</div></div>`,
};

export default { Btn, Field, Choice, Toggle, Tabs, Chip, Upload, Modal, Fold, Warnings };

// An empty setting is no setting.
export function set(settings, name, value) {
  if (value) settings[name] = value;
  else delete settings[name];
}

export const setting = (settings, name) => (Object.keys(settings).includes(name) ? settings[name] : "");
