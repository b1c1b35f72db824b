// The button that gives a list Magic's card types, and the ways to fill the index that they come from.
import { ask, order, stop } from "./connection.js";
import { inWords, serverIsThere, tell } from "./notice.js";

export const INDEX = "magic";
const SLOT = "fetch_cards";
const LOST = { message: "The server did not take the file", hint: "Is it a bulk file, and is the server running?" };

// Says `ready` once there is an index. With `renews`, it offers to fill the index even if there is one.
export default {
  props: { renews: Boolean },
  emits: ["ready"],
  data: () => ({ index: null, doing: "", share: null, fault: "", upload: null }),
  unmounted() {
    this.close();
  },
  template: `
    <Btn :icon="renews ? 'refresh' : 'style'" @click="open">{{ renews ? "Update card data" : "Magic card types" }}</Btn>
    <Modal v-if="index" title="Magic card data" @close="close">
      <div>
        Card data tells which cards are lands, and what each costs. deckodds comes with none, and keeps what you add for
        next time.
      </div>
      <div v-if="!index.can_fill" class="warning">It can be added only on the machine that runs deckodds serve.</div>
      <template v-else-if="doing">
        <div class="line spread">
          <span role="status">{{ doing }}</span><Btn icon="close" @click="close">Cancel</Btn>
        </div>
        <progress aria-label="Progress" v-bind="share ? { value: share } : {}" :key="!share"></progress>
      </template>
      <template v-else>
        <div class="line">
          <Btn icon="cloud_download" @click="download">Download from Scryfall</Btn>
          <Btn icon="upload_file" @click="$refs.input.click()">Open a bulk file</Btn>
          <input ref="input" type="file" hidden @change="send($event.target.files[0])">
        </div>
        <div class="quiet small">
          Only the download uses the internet, for a file of up to 200 MB. A bulk file is Scryfall’s Oracle Cards or
          MTGJSON’s AtomicCards, gzipped or not.
        </div>
      </template>
      <div v-if="fault" class="problem" role="alert">{{ fault }}</div>
    </Modal>`,
  methods: {
    async open() {
      if (!serverIsThere()) return;
      const { CardIndex } = await ask("card_index");
      if (CardIndex.exists && !this.renews) this.$emit("ready");
      else Object.assign(this, { index: CardIndex, fault: "" });
    },
    download() {
      Object.assign(this, { doing: "Downloading from Scryfall…", share: null, fault: "" });
      order(SLOT, { job: SLOT }, this.heard);
    },
    async send(file) {
      if (!file) return;
      Object.assign(this, { doing: `Reading ${file.name}…`, share: null, fault: "", upload: new AbortController() });
      const { signal } = this.upload;
      const address = `/cards?${new URLSearchParams({ name: file.name })}`;
      const updates = await fetch(address, { method: "PUT", body: file, signal })
        .then((reply) => reply.json())
        .catch(() => ({ Failed: LOST }));
      if (!signal.aborted) this.heard(updates);
    },
    heard({ Progressed, IndexFilled, Failed }) {
      if (Progressed) this.share = Progressed.share;
      if (Failed) Object.assign(this, { doing: "", fault: inWords(Failed) });
      if (!IndexFilled) return;
      this.close();
      const names = IndexFilled.names?.toLocaleString("en");
      tell(names ? `The card data knows ${names} names.` : "The card data is up to date.");
      this.$emit("ready");
    },
    close() {
      if (this.doing) stop(SLOT);
      this.upload?.abort();
      Object.assign(this, { index: null, doing: "", upload: null });
    },
  },
};
