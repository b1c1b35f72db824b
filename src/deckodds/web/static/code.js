// The text editor. Undo is the page's own, which brings back a whole model, so the editor's is never used.
const loading = import("codemirror").then(async (CM) => {
  const python = await CM.languages.find((language) => language.name === "Python").load();
  return { CM, python };
});

// Python counts a line's characters, and the editor UTF-16 units.
function marked(doc, [number, column, width]) {
  const line = doc.line(Math.max(1, Math.min(number, doc.lines)));
  const letters = [...line.text];
  const start = Math.max(0, Math.min(column, letters.length) - 1);
  const [from, to] = [start, start + Math.max(1, width)].map((n) => line.from + letters.slice(0, n).join("").length);
  return { line, from, to };
}

export default {
  props: { text: String, fault: Object, dark: Boolean },
  emits: ["edit"],
  template: `<div class="editor"></div>`,
  async mounted() {
    const { CM, python } = await loading;
    const [theme, fault] = [new CM.Compartment(), new CM.Compartment()];
    const colours = () => CM.themes[this.dark ? "githubDark" : "githubLight"];
    const listener = CM.EditorView.updateListener.of(({ docChanged, changes, startState, state }) => {
      if (docChanged) this.$emit("edit", state.doc.toString(), this.wipes(changes, startState.doc.length));
    });
    const stateOf = (doc, anchor) =>
      CM.EditorState.create({
        doc,
        selection: { anchor },
        extensions: [
          CM.basicSetup,
          CM.keymap.of([CM.indentWithTab]),
          CM.indentUnit.of("    "),
          CM.EditorView.lineWrapping,
          CM.EditorView.contentAttributes.of({ "aria-label": "Model text" }),
          python,
          listener,
          theme.of(colours()),
          fault.of([]),
        ],
      });
    const view = new CM.EditorView({ state: stateOf(this.text, 0), parent: this.$el });
    this.$watch("dark", () => view.dispatch({ effects: theme.reconfigure(colours()) }));
    this.$watch("text", (text) => {
      const old = view.state.doc.toString();
      if (text === old) return;
      let shared = 0; // The cursor goes to the end of what changed.
      while (shared < Math.min(text.length, old.length) && text.at(-1 - shared) === old.at(-1 - shared)) shared++;
      const doc = view.state.toText(text);
      view.setState(stateOf(doc, Math.max(0, doc.length - shared)));
    });
    const showFault = () => view.dispatch({ effects: fault.reconfigure(this.underline(CM, view.state.doc)) });
    this.$watch("fault", showFault, { immediate: true });
  },
  methods: {
    wipes(changes, length) {
      let longest = 0;
      changes.iterChangedRanges((from, to) => (longest = Math.max(longest, to - from)));
      return length > 1 && longest >= length - 1;
    },
    underline(CM, doc) {
      if (!this.fault) return [];
      const { line, from, to } = marked(doc, this.fault.at);
      const ranges = [CM.Decoration.line({ class: "wrong-line" }).range(line.from)];
      if (to > from) ranges.push(CM.Decoration.mark({ class: "wrong" }).range(from, to));
      const field = CM.StateField.define({
        create: () => CM.Decoration.set(ranges, true),
        update: (marks, { changes }) => marks.map(changes),
        provide: (it) => CM.EditorView.decorations.from(it),
      });
      const dom = Object.assign(document.createElement("div"), { textContent: this.fault.text });
      const tip = (_, pos) =>
        pos >= line.from && pos <= line.to ? { pos, above: true, create: () => ({ dom }) } : null;
      return [field, CM.hoverTooltip(tip)];
    },
  },
};
