// A list of chosen texts, with the options narrowed down as one types.
export default {
  props: { options: Array },
  data: () => ({ typed: "" }),
  template: `
    <q-select ref="select" :options="matches" multiple use-chips use-input input-debounce="0" dense options-dense
      outlined behavior="menu" @filter="narrow" @add="finish" @new-value="finish" />`,
  computed: {
    matches() {
      const rank = (option) => (option.toLowerCase() === this.typed ? 0 : option.toLowerCase().startsWith(this.typed) ? 1 : 2);
      return this.options.filter((option) => option.toLowerCase().includes(this.typed)).sort((a, b) => rank(a) - rank(b));
    },
  },
  methods: {
    narrow(text, update) {
      update(
        () => (this.typed = text.trim().toLowerCase()),
        (select) => {
          if (!this.typed) return;
          select.setOptionIndex(-1);
          select.moveOptionSelection(1, true);
        },
      );
    },
    finish(value, accept) {
      if (accept) return accept(value.trim(), "add-unique");
      this.$refs.select.updateInputValue("", true);
      this.$refs.select.hidePopup();
    },
  },
};
