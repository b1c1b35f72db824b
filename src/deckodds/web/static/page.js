// What only the browser can do: keep the forms, take dropped files, and draw parts of the charts.
const deckodds = (() => {
  // A browser may refuse storage, or be out of it. The address still holds the open tab.
  const recall = (storage, key) => {
    try {
      return window[storage].getItem(`deckodds.${key}`) ?? "";
    } catch {
      return "";
    }
  };
  const keep = (storage, key, value) => {
    try {
      window[storage].removeItem(`deckodds.${key}`);
      window[storage].setItem(`deckodds.${key}`, value);
    } catch {}
  };

  // Browsers limit how often the address may change, so it can lag behind what is stored. So after a reload the stored
  // forms count, and the address counts only when it is a link that has just been opened.
  let addressTimer;
  let isLeaving = false;
  const markOpened = () => keep("sessionStorage", "opened", "yes");
  if (performance.getEntriesByType("navigation")[0]?.type !== "reload") markOpened();
  addEventListener("hashchange", () => {
    isLeaving = true;
    clearTimeout(addressTimer);
    markOpened();
    location.reload();
  });

  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener(
    "drop",
    (event) => {
      document.body.classList.remove("dropping");
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      const button = [...document.querySelectorAll("[data-uploader]")].find((one) => one.offsetParent);
      if (button) runMethod(Number(button.dataset.uploader), "addFiles", [[...event.dataTransfer.files]]);
    },
    true,
  );

  const number = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 12 });

  return {
    saved() {
      const keys = ["opened", "tab", "question", "model"];
      const [opened, tab, question, model] = keys.map((key) => recall("sessionStorage", key));
      const isStored = !opened && recall("sessionStorage", tab);
      return [isStored ? "" : location.hash.slice(1).replaceAll(" ", "%20"), tab, question, model].join(" ");
    },
    save(tab, link, isOpen, fitsAddress) {
      if (isLeaving) return;
      keep("sessionStorage", tab, link);
      if (!isOpen) return;
      keep("sessionStorage", "tab", tab);
      keep("sessionStorage", "opened", "");
      clearTimeout(addressTimer);
      addressTimer = setTimeout(() => history.replaceState(null, "", fitsAddress ? `#${link}` : location.pathname), 300);
    },
    async copy(selector) {
      const field = document.querySelector(selector);
      field.select();
      const copied = await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).then(
        () => true,
        () => document.execCommand("copy"),
      );
      Quasar.Notify.create({ message: copied ? "The link is copied." : "Press Ctrl+C to copy it.", timeout: 1500 });
    },
    toggleDark() {
      setDark(!Quasar.Dark.isActive);
      keep("localStorage", "dark", Quasar.Dark.isActive ? "yes" : "no");
    },
    restoreDark() {
      const dark = recall("localStorage", "dark");
      if (dark) setDark(dark === "yes");
    },
    focusLast(id, selector) {
      [...getHtmlElement(id).querySelectorAll(selector)].at(-1)?.focus();
    },

    number,
    percent: (value) => `${number(value * 100)}%`,
    ceiling: ({ max }) => (max > 0.8 ? 1 : null),
    // Built from text nodes, so that a name is never read as HTML.
    tip(hit) {
      const points = [hit].flat().filter((point) => point.data?.tip);
      const tip = document.createElement("div");
      const line = (text, colour) => {
        const row = tip.appendChild(document.createElement("div"));
        row.textContent = text;
        if (colour) row.style.setProperty("--line", colour);
      };
      if (points[0]?.data.head) line(points[0].data.head);
      points.forEach((point) => line(point.data.tip, point.color));
      return tip;
    },
    whisker: (upright) => (_, api) => {
      const end = (index) => api.coord(upright ? [api.value(0), api.value(index)] : [api.value(index), api.value(0)]);
      const [[x1, y1], [x2, y2]] = [end(1), end(2)];
      if (Math.hypot(x2 - x1, y2 - y1) < 2) return null;
      const [dx, dy] = upright ? [3, 0] : [0, 3];
      const style = { stroke: api.visual("color"), lineWidth: 1.2 };
      const line = (x1, y1, x2, y2) => ({ type: "line", shape: { x1, y1, x2, y2 }, style, emphasisDisabled: true });
      const cap = (x, y) => line(x - dx, y - dy, x + dx, y + dy);
      return { type: "group", children: [line(x1, y1, x2, y2), cap(x1, y1), cap(x2, y2)] };
    },
  };
})();
