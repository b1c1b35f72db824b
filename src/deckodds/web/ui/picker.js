// A list of chosen texts. Typing narrows the options, and Enter takes the best of them, or else the text as typed.
export default {
  props: { options: Array },
  data: () => ({ typed: "" }),
  template: `
    <q-select ref="select" :options="matching(typed)" multiple use-chips use-input input-debounce="0" dense
      options-dense outlined behavior="menu" @filter="narrow" @add="close" @new-value="enter" />`,
  methods: {
    matching(text) {
      const part = text.trim().toLowerCase();
      const rank = (option) => (option.toLowerCase() !== part) + !option.toLowerCase().startsWith(part);
      return this.options.filter((option) => option.toLowerCase().includes(part)).sort((a, b) => rank(a) - rank(b));
    },
    narrow(text, update) {
      update(() => (this.typed = text));
    },
    enter(text, accept) {
      // Part of "cost:10" is a value in its own right.
      const best = /:.*\d$/.test(text.trim()) ? undefined : this.matching(text)[0];
      if (text.trim()) accept(best ?? text.trim(), "add-unique");
    },
    close() {
      this.$refs.select.updateInputValue("", true);
      setTimeout(() => this.$refs.select?.hidePopup());
    },
  },
};
