// The quick question: a deck, groups of its cards, and what is wanted in a hand.
import CardTypes from "./card_types.js";
import { ask } from "./connection.js";
import Deck from "./deck.js";
import Groups, { wantRows } from "./groups.js";
import { inWords, serverIsThere, tell } from "./notice.js";
import Results from "./results.js";
import Wants, { hasRoom, newWant } from "./wants.js";
import { catalogue, copy, replace, works } from "./work.js";

const { rows: MOST_ROWS, hands: MOST_HANDS, pins: MOST_PINS } = catalogue.most;

export default {
  components: { CardTypes, Deck, Groups, Results, Wants },
  data: () => ({ work: works.question, read: null, isRead: false, readAt: -1, showsSeen: false, showsMulligan: false }),
  computed: {
    form: (self) => self.work.form,
    terms: (self) => self.read?.terms ?? [],
    options() {
      const groups = this.form.groups.map((group) => group.name.trim()).filter(Boolean);
      const [early, late] = [this.terms.slice(0, 12), this.terms.slice(12)]; // A long deck must not bury the patterns.
      return [...new Set([...groups, ...early, ...(this.read?.patterns ?? []), ...late])];
    },
    hasWants: (self) => [self.form.wants, ...self.form.others].flat().some((row) => row.terms.length),
    hasMulligan: ({ form, showsMulligan }) => showsMulligan || form.mulligans || form.opening || form.keep.length,
  },
  template: `
    <div class="stack form" ref="form">
      <Deck ref="deck" :work :read :isRead />
      <section class="card">
        <div class="line spread"><h2>Hand</h2><Field count class="wide" label="Cards drawn" v-model="form.seen" /></div>
        <Wants class="first" first="I want" :rows="form.wants" :options />
        <div v-if="!hasWants" class="quiet">With no want, each card’s chances are shown.</div>
        <div class="line"><Btn icon="add" @click="addWant(form.wants, '.first')">Add a want</Btn></div>
        <div v-for="(rows, n) in form.others" class="stack part other" :data-hand="n">
          <div class="line spread"><h3>Or this hand</h3><Btn icon="close" label="Remove this hand"
            @click="form.others.splice(n, 1)" /></div>
          <Wants first="I want" :rows :options />
          <div class="line"><Btn icon="add" @click="addWant(rows, '[data-hand=\\'' + n + '\\']')">Add a want to this
            hand</Btn></div>
        </div>
        <div v-if="hasMulligan" class="stack part mulligan" @focusin="showsMulligan = true">
          <div class="line spread"><h3>Mulligan</h3><Btn icon="close" label="Remove the mulligan"
            @click="removeMulligan" /></div>
          <div class="line">
            <Field count class="wide" label="Most redraws" v-model="form.mulligans" />
            <Field count class="wide" label="Opening hand" :placeholder="form.seen" v-model="form.opening" />
          </div>
          <Wants class="keep" first="Keep" :rows="form.keep" :options />
          <div class="quiet small">
            The opening hand is shuffled back and drawn again until it {{ form.keep.some((row) => row.terms.length) ?
              "holds these" : "is one that you want" }}.
            The last is kept. Any further cards are drawn after that.
          </div>
          <div class="line"><Btn icon="add" @click="addWant(form.keep, '.keep')">Add a rule for keeping</Btn></div>
        </div>
        <div v-if="showsSeen || form.without" class="stack part seen" @focusin="showsSeen = true">
          <div class="line rest">
            <Field class="grow" label="Already seen, and out of the deck" placeholder="2 Land, Bolt"
              v-model="form.without" />
            <Btn icon="close" label="Put those cards back" @click="form.without = '', showsSeen = false" />
          </div>
          <div class="quiet small">They do not count towards the wants. Ask for what you still need.</div>
        </div>
        <Groups class="part" :form :options="terms" />
        <div class="line part">
          <Btn icon="alt_route" @click="addHand">Or another hand</Btn>
          <Btn icon="add" @click="addGroup('')">Add a group</Btn>
          <Btn v-if="!hasMulligan" icon="replay"
            @click="form.mulligans = '1', focusLast('.mulligan .field:first-child input')">Mulligan</Btn>
          <Btn v-if="!showsSeen && !form.without" icon="visibility"
            @click="showsSeen = true, focusLast('.seen input')">Cards already seen</Btn>
        </div>
        <div class="quiet small">
          Cards can be a name, <code>type:land</code>, a range such as <code>cost:1-3</code> or <code>cost&lt;=3</code>,
          like cards (<code>same:name</code>), a run (<code>run:rank</code>) or <code>poker:flush or better</code>.
        </div>
        <div class="line spread">
          <span class="quiet small grow">Searches, several players, choices and all else need the Model tab.</span>
          <Btn icon="code" @click="asModel">Open as model</Btn>
        </div>
      </section>
      <section v-if="form.pins.length" class="card">
        <h2>Pinned answers</h2>
        <div v-for="(pin, n) in form.pins" class="line pin">
          <Field class="grow" label="Its name" v-model="pin.name" />
          <Btn icon="history" @click="goBack(pin)">Go back to it</Btn>
          <Btn icon="close" label="Remove this pin" @click="form.pins.splice(n, 1)" />
        </div>
      </section>
    </div>
    <Results :work @heard="heard">
      <template #actions="{ isAnswered }"><Btn icon="push_pin" @click="pin(isAnswered)">Pin</Btn></template>
      <template #remedy="{ term, remedy }">
        <CardTypes v-if="remedy === 'card data'" @ready="$refs.deck.useIndex()" />
        <Btn v-if="isWanted(term)" icon="add" @click="addGroup(term)">Make a group named “{{ term }}”</Btn>
      </template>
    </Results>`,
  methods: {
    take(name, data) {
      return this.$refs.deck.take(name, data);
    },
    heard({ DeckRead, Failed }) {
      if (Failed && this.readAt !== this.work.edits) this.isRead = false;
      if (!DeckRead) return;
      Object.assign(this, { read: Object.freeze(DeckRead), isRead: true, readAt: this.work.edits });
      const fits = (row) => !row.sample || row.terms.every((term) => DeckRead.terms.includes(term));
      if (!this.form.wants.every(fits)) {
        this.work.tidy((form) => (form.wants = form.wants.some(fits) ? form.wants.filter(fits) : [newWant()]));
      }
    },
    isWanted(term) {
      return wantRows(this.form).some((row) => row.terms.includes(term));
    },
    focusLast(selector) {
      this.$nextTick(() => [...this.$refs.form.querySelectorAll(selector)].at(-1)?.focus());
    },
    addWant(rows, within) {
      if (hasRoom(rows, MOST_ROWS, "wants in a hand")) rows.push(newWant());
      this.focusLast(`${within} .picker input`);
    },
    addHand() {
      if (hasRoom(this.form.others, MOST_HANDS, "other hands")) this.form.others.push([newWant()]);
      this.focusLast(".other .picker input");
    },
    addGroup(name) {
      if (hasRoom(this.form.groups, MOST_ROWS, "groups")) this.form.groups.push({ name, cards: [] });
      this.focusLast(name ? ".group .picker input" : ".group .name input");
    },
    removeMulligan() {
      Object.assign(this.form, { mulligans: "", opening: "", keep: [] });
      this.showsMulligan = false;
    },
    pin(isAnswered) {
      const { pins } = this.form;
      if (!this.hasWants) return tell("Add a want first. A pin keeps the chance of your wants.");
      if (!isAnswered) return tell("There is no answer to pin yet.");
      if (!hasRoom(pins, MOST_PINS, "pinned answers")) return;
      const names = Array.from({ length: MOST_PINS }, (_, n) => `Pin ${n + 1}`);
      const name = names.find((it) => !pins.some((pin) => pin.name === it));
      pins.push({ name, question: { ...copy(this.form), pins: [] } });
    },
    goBack({ name, question }) {
      replace("question", { ...question, pins: this.form.pins }, `Went back to ${name}.`);
    },
    async asModel() {
      if (!serverIsThere()) return;
      const { Opened, Failed } = await ask("open_as_model", { question: this.form });
      if (Failed) tell(inWords(Failed));
      else replace("model", Opened.form, "The question is now the model.");
    },
  },
};
