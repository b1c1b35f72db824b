// A control for each parameter of a model.
import { set, setting } from "./parts.js";

const BOOLEANS = [
  ["no", "no"],
  ["yes", "yes"],
  ["no, yes", "sweep both"],
];
const NUMBER = /^\s*(-?\d{1,15}(?:\.\d{1,15})?)(?:\/([1-9]\d{0,14}))?/;

// The number that the first fitting text starts with, as [above, below]. A third stays a third.
function first(...texts) {
  const [, above, below] = texts.map((text) => NUMBER.exec(text)).find(Boolean) ?? [];
  return [Number(above ?? 0), Number(below ?? 1)];
}

const divisor = (a, b) => (b ? divisor(b, a % b) : Math.abs(a));

function moved([above, below], by) {
  if (below === 1) return String(Number((above + by).toFixed(12)));
  const [top, bottom] = [Math.round(10 * (above + by * below)), 10 * below];
  return `${top / divisor(top, bottom)}/${bottom / divisor(top, bottom)}`;
}

export default {
  props: { params: Object, found: Array },
  data: () => ({ BOOLEANS, typing: null }),
  template: `
    <section v-if="found.length" class="card">
      <h2>Parameters</h2>
      <div v-for="it in found" :key="it.name" class="line parameter">
        <template v-if="it.kind === 'boolean'">
          <span class="grow">{{ it.name }}</span>
          <Toggle :label="it.name" :options="choices(it)" :modelValue="value(it)"
            @update:modelValue="change(it, $event)" />
        </template>
        <template v-else>
          <Field class="grow" :label="it.name" :placeholder="it.default" :modelValue="shown(it)"
            @update:modelValue="typing = it.name, set(params, it.name, $event)" @focusout="typing = null" />
          <template v-if="isNumber(it)">
            <Btn icon="remove" :label="'Lower ' + it.name" @click="move(it, -1)" />
            <Btn icon="add" :label="'Raise ' + it.name" @click="move(it, 1)" />
            <Btn icon="show_chart" :aria-label="'Sweep ' + it.name" @click="sweep(it)">Sweep</Btn>
          </template>
        </template>
      </div>
      <div class="quiet small">
        A range such as 20..26, or values between commas, sweeps into a curve.
        <template v-if="found.some((it) => it.kind === 'deck')">A deck is 24 Land, 36 Spell, or the names of added
          files.</template>
      </div>
    </section>`,
  methods: {
    set,
    isNumber: ({ kind }) => kind === "whole" || kind === "number",
    step: ({ kind }) => (kind === "whole" ? 1 : 0.1),
    value(it) {
      return setting(this.params, it.name) || it.default;
    },
    shown(it) {
      return this.isNumber(it) && this.typing !== it.name ? this.value(it) : setting(this.params, it.name);
    },
    choices(it) {
      return [...new Map([[this.value(it), this.value(it)], ...BOOLEANS])].sort(([a], [b]) => a.length - b.length);
    },
    change(it, value) {
      set(this.params, it.name, value === it.default ? "" : value);
    },
    move(it, steps) {
      this.change(it, moved(first(this.value(it), it.default), steps * this.step(it)));
    },
    // A range to start with, kept on the value's side of 0. Asked again, it goes back to the default.
    sweep(it) {
      if (/\.\.|,/.test(this.value(it))) return this.change(it, "");
      const [value, step] = [first(this.value(it), it.default), this.step(it)];
      const steps = Number((value[0] / value[1] / step).toFixed(9));
      const below = steps < 0 ? 4 : Math.min(4, Math.max(0, Math.ceil(steps) - 1));
      this.change(it, `${moved(value, -below * step)}..${moved(value, 4 * step)}${step === 1 ? "" : `:${step}`}`);
    },
  },
};
