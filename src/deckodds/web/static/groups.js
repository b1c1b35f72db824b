// Names for several cards. The wants that use a group follow it through a change of name.
import Picker from "./picker.js";

export const wantRows = (form) => [form.wants, ...form.others, form.keep].flat();
const same = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

export default {
  components: { Picker },
  props: { form: Object, options: Array },
  template: `
    <div v-if="form.groups.length" class="stack groups">
      <h3>Groups, to use in wants</h3>
      <div v-for="(group, n) in form.groups" class="line group">
        <Field class="name" label="Group name" :modelValue="group.name" @update:modelValue="rename(group, $event)"
          @focusout="renamed = null" />
        <div class="line rest">
          <Picker class="grow" label="Its cards" :options v-model="group.cards" />
          <Btn icon="close" label="Remove this group" @click="form.groups.splice(n, 1)" />
        </div>
      </div>
    </div>`,
  data: () => ({ renamed: null, uses: [] }),
  methods: {
    // The uses are found at the first letter, so a name that passes through a card's name takes none of its wants.
    rename(group, name) {
      if (this.renamed !== group) {
        const places = wantRows(this.form).flatMap((row) => row.terms.map((_, at) => [row, at]));
        this.uses = places.filter(([row, at]) => same(row.terms[at], group.name));
        this.renamed = group;
      }
      group.name = name;
      for (const [row, at] of name.trim() ? this.uses : []) row.terms[at] = name.trim();
    },
  },
};
