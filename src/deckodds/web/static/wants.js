// Rows of wants, which must all hold.
import { tell } from "./notice.js";
import Picker from "./picker.js";
import { catalogue, copy } from "./work.js";

export const newWant = () => copy(catalogue.want);

// Says so to the visitor if there is none.
export function hasRoom(list, most, what) {
  if (list.length >= most) tell(`The page holds at most ${most} ${what}. The Model tab has no such limit.`);
  return list.length < most;
}

export default {
  components: { Picker },
  props: { rows: Array, options: Array, first: String },
  data: () => ({ hows: catalogue.hows.map((how) => [how, how]) }),
  template: `
    <div class="stack">
      <div v-for="(row, n) in rows" class="line want">
        <Choice class="how" :label="n ? 'and' : first" :options="hows" :modelValue="row.how"
          @update:modelValue="setHow(row, $event)" />
        <Field count label="count" :modelValue="row.count" @update:modelValue="edit(row, { count: $event })" />
        <Field v-if="isRange(row.how)" count label="up to" :modelValue="row.up_to"
          @update:modelValue="edit(row, { up_to: $event })" />
        <div class="line rest">
          <Picker class="grow" label="of these cards" :options :modelValue="row.terms"
            @update:modelValue="edit(row, { terms: $event })" />
          <Btn icon="close" label="Remove this want" @click="rows.splice(n, 1)" />
        </div>
      </div>
    </div>`,
  methods: {
    isRange: (how) => ["between", "not between"].includes(how),
    edit(row, fields) {
      delete row.sample;
      Object.assign(row, fields);
    },
    setHow(row, how) {
      this.edit(row, { how, up_to: row.up_to || (this.isRange(how) ? row.count : "") });
    },
  },
};
