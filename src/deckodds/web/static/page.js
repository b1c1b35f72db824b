// The page: its header, its two tabs, and what holds for both: undo, sharing and dropped files.
import { createApp, reactive } from "vue";
import { followAddress, LONGEST_LINK } from "./address.js";
import { ask, connection } from "./connection.js";
import { takeEach } from "./files.js";
import ModelForm from "./model.js";
import { inWords, notice, serverIsThere, tell } from "./notice.js";
import parts from "./parts.js";
import QuickForm from "./quick.js";
import Recent from "./recent.js";
import { note } from "./storage.js";
import { openTab, works } from "./work.js";

const TABS = [
  ["question", "Quick question"],
  ["model", "Model"],
];
const chosenDark = note("localStorage", "dark");
const page = reactive({
  dark: chosenDark ? chosenDark === "yes" : matchMedia("(prefers-color-scheme: dark)").matches,
  linkFault: "",
  link: "",
  showsRecent: false,
  isDropping: false,
  built: {}, // A tab is built when it is first opened.
});

const Page = {
  components: { ModelForm, QuickForm, Recent },
  setup: () => ({ TABS, page, tab: openTab, notice, connection }),
  computed: {
    work: ({ tab }) => works[tab],
    isNoticed: ({ notice }) => notice.text && (notice.action?.stands?.() ?? true),
  },
  watch: {
    "connection.returns": () => notice.action || tell(""),
    tab: { handler: (tab) => (page.built[tab] = true), immediate: true },
    "page.dark": {
      handler: (dark) => (document.documentElement.style.colorScheme = dark ? "dark" : "light"),
      immediate: true,
    },
  },
  mounted() {
    // These come before any field's own undo, which knows only of its text.
    addEventListener(
      "keydown",
      (event) => {
        const key = event.key?.toLowerCase();
        if (
          !(event.ctrlKey || event.metaKey) ||
          event.altKey ||
          !["z", "y"].includes(key) ||
          event.target.closest("dialog")
        )
          return;
        this.takeOver(event, key === "z" && !event.shiftKey);
      },
      true,
    );
    addEventListener(
      "beforeinput",
      (event) => {
        if (["historyUndo", "historyRedo"].includes(event.inputType))
          this.takeOver(event, event.inputType === "historyUndo");
      },
      true,
    );
    addEventListener("input", () => [tell(""), (page.linkFault = "")]);
    addEventListener("click", ({ target }) => target.closest(".toast") || tell(""), true);
    addEventListener("dragleave", () => (page.isDropping = false));
    for (const type of ["dragover", "drop"]) addEventListener(type, this.dragged, true);
  },
  template: `
    <header class="line top">
      <h1>deckodds</h1>
      <Tabs :options="TABS" v-model="tab" />
      <div class="line last tools">
        <Btn icon="undo" :class="{ idle: !work.past.length }" @click="work.undo()">Undo</Btn>
        <Btn icon="redo" label="Redo" :class="{ idle: !work.future.length }" @click="work.redo()" />
        <Btn icon="history" @click="page.showsRecent = true">Recent</Btn>
        <Btn icon="link" @click="share">Share</Btn>
        <Btn icon="contrast" label="Light or dark" @click="toggleDark" />
      </div>
    </header>
    <div v-if="connection.isLost" class="warning notice lost" role="alert">
      The server does not answer. Go on: your work is kept in this browser, and is answered when the server is back.
    </div>
    <div v-if="page.linkFault" class="problem notice" role="alert">{{ page.linkFault }}</div>
    <main v-if="page.built.question" v-show="tab === 'question'" class="sides"><QuickForm ref="question" /></main>
    <main v-if="page.built.model" v-show="tab === 'model'" class="sides"><ModelForm ref="model" :dark="page.dark"
      /></main>
    <div role="status">
      <div v-if="isNoticed" class="line toast">
        <span class="grow">{{ notice.text }}</span>
        <Btn v-if="notice.action" @click="act">{{ notice.action.label }}</Btn>
        <Btn icon="close" label="Dismiss" @click="notice.text = ''" />
      </div>
    </div>
    <div v-if="page.isDropping" class="dropping">Drop the file anywhere</div>
    <Recent v-if="page.showsRecent" @close="page.showsRecent = false" />
    <Modal v-if="page.link" title="Share" @close="page.link = ''">
      <div>The link holds everything in this tab, deck included. It opens for anyone who runs deckodds serve.</div>
      <div class="line">
        <input ref="link" class="grow share" readonly aria-label="Link" :value="page.link">
        <Btn icon="content_copy" autofocus @click="copyLink">Copy</Btn>
      </div>
    </Modal>`,
  methods: {
    takeOver(event, isUndo) {
      event.preventDefault();
      event.stopPropagation();
      this.work[isUndo ? "undo" : "redo"]();
    },
    act() {
      const { act } = notice.action;
      tell("");
      act();
    },
    dragged(event) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      page.isDropping = event.type === "dragover";
      if (event.type === "drop") takeEach([...event.dataTransfer.files], this.$refs[this.tab].take);
    },
    toggleDark() {
      page.dark = !page.dark;
      note("localStorage", "dark", page.dark ? "yes" : "no");
    },
    async share() {
      if (!serverIsThere()) return;
      const { Linked, Failed } = await ask("encode", { [this.tab]: this.work.form });
      if (Failed) tell(inWords(Failed));
      else if (Linked.link.length > LONGEST_LINK) tell("The files are too large for a link. Save a workbook as CSV.");
      else page.link = `${location.origin}/#${Linked.link}`;
    },
    async copyLink() {
      this.$refs.link.select();
      const written = navigator.clipboard?.writeText(page.link) ?? Promise.reject();
      const isCopied = await written.then(
        () => true,
        () => document.execCommand("copy"),
      );
      if (isCopied) page.link = "";
      tell(isCopied ? "The link is copied." : "Press Ctrl+C to copy it.");
    },
  },
};

await followAddress((fault) => (page.linkFault = fault));
const app = createApp(Page);
Object.entries(parts).forEach(([name, part]) => app.component(name, part));
app.config.errorHandler = (error) => {
  console.error(error);
  tell("Part of the page failed, or did not load. Reload it: your work is kept.");
};
app.mount("#page");
