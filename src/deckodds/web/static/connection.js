// The socket. Each order holds all that it is about, so one that may have been lost is simply sent again.
import { reactive } from "vue";

const SILENCE_MS = 5000; // The server speaks every second.
const RETRY_MS = 500;
const LONGEST_ORDER = 16e6; // The server would hang up on one that is far longer.
const TOO_LONG = { message: "This is far more than the page can hold", hint: "Undo it, and use the command line" };

export const connection = reactive({ isLost: false, returns: 0 });
const unfinished = new Map(); // By slot.
let socket;
let silence;
let lastId = 0;

function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.onopen = () => {
    unfinished.forEach(({ text }) => socket.send(text));
    if (connection.isLost) connection.returns++;
    connection.isLost = false;
  };
  socket.onmessage = ({ data }) => {
    listen();
    const { slot, id, ...update } = JSON.parse(data);
    const order = unfinished.get(slot);
    if (!order || order.id !== id) return;
    if (update.Done || update.Failed) unfinished.delete(slot);
    order.hear(update);
  };
  socket.onclose = lose;
  listen();
}

function listen() {
  clearTimeout(silence);
  silence = setTimeout(lose, SILENCE_MS);
}

function lose() {
  clearTimeout(silence);
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  connection.isLost = true;
  setTimeout(connect, RETRY_MS);
}

const asText = (order) => JSON.stringify(order, (_, it) => (typeof it === "string" ? it.toWellFormed() : it));

function send(text) {
  if (socket.readyState === WebSocket.OPEN) socket.send(text);
}

// Takes the place of the last order in the slot, of which nothing more is heard. Gives the order's number.
export function order(slot, fields, hear) {
  const id = ++lastId;
  const text = asText({ slot, id, ...fields });
  if (text.length > LONGEST_ORDER) {
    stop(slot);
    queueMicrotask(() => hear({ Failed: TOO_LONG }));
    return id;
  }
  unfinished.set(slot, { id, hear, text });
  send(text);
  return id;
}

export function stop(slot) {
  if (unfinished.delete(slot)) send(asText({ slot, id: 0, job: "stop" }));
}

// Gives all of an order's updates as one object. That of an order that is replaced never comes.
export function ask(job, fields, slot = job) {
  const heard = {};
  return new Promise((resolve) =>
    order(slot, { job, ...fields }, (update) => {
      Object.assign(heard, update);
      if (heard.Done || heard.Failed) resolve(heard);
    }),
  );
}

connect();
