// Draws a chart from the server's options, and makes a picture of the charts that are on the screen.
const loading = import("echarts");

const number = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 12 });

const whisker = (upright) => (_, api) => {
  const end = (index) => api.coord(upright ? [api.value(0), api.value(index)] : [api.value(index), api.value(0)]);
  const [[x1, y1], [x2, y2]] = [end(1), end(2)];
  if (Math.hypot(x2 - x1, y2 - y1) < 2) return null;
  const [dx, dy] = upright ? [3, 0] : [0, 3];
  const style = { stroke: api.visual("color"), lineWidth: 1.2 };
  const line = (x1, y1, x2, y2) => ({ type: "line", shape: { x1, y1, x2, y2 }, style, emphasisDisabled: true });
  const cap = (x, y) => line(x - dx, y - dy, x + dx, y + dy);
  return { type: "group", children: [line(x1, y1, x2, y2), cap(x1, y1), cap(x2, y2)] };
};

const FUNCTIONS = {
  number,
  percent: (value) => `${number(value * 100)}%`,
  ceiling: ({ max }) => (max > 0.8 ? 1 : null),
  upright: whisker(true),
  lying: whisker(false),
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
};

function withFunctions(value) {
  if (Array.isArray(value)) return value.map(withFunctions);
  if (value === null || typeof value !== "object") return value;
  const entry = ([key, item]) => (key[0] === ":" ? [key.slice(1), FUNCTIONS[item]] : [key, withFunctions(item)]);
  return Object.fromEntries(Object.entries(value).map(entry));
}

export default {
  props: { chart: Object },
  data: (self) => ({ reading: Object.keys(self.chart.options)[0] }),
  computed: { readings: ({ chart }) => Object.keys(chart.options).map((name) => [name, name]) },
  template: `
    <div class="chart">
      <div class="line spread"><h3>{{ chart.title }}</h3><Toggle v-if="readings.length > 1" label="Reading"
        :options="readings" v-model="reading" /></div>
      <div ref="drawn" class="drawn" role="img" :aria-label="'Chart: ' + chart.title"
        :style="{ height: chart.height + 'px' }"></div>
      <div class="legend"><div v-for="[name, colour] in chart.legend" :style="{ '--line': colour }">{{ name
        }}</div></div>
    </div>`,
  async mounted() {
    const { echarts } = await loading;
    if (!this.$refs.drawn) return;
    const drawn = echarts.init(this.$refs.drawn, null, { renderer: "svg" });
    const resizing = new ResizeObserver(() => this.$refs.drawn?.offsetWidth && drawn.resize());
    resizing.observe(this.$refs.drawn);
    const draw = (options) => drawn.setOption(withFunctions(options), { notMerge: true });
    this.$watch(() => this.chart.options[this.reading], draw, { immediate: true, flush: "post" });
    this.dispose = () => [resizing.disconnect(), drawn.dispose()];
  },
  beforeUnmount() {
    this.dispose?.();
  },
};

// Each text is drawn where the page has it, line by line.
function writeAsShown(pen, element, left, top) {
  const [style, range] = [getComputedStyle(element), document.createRange()];
  Object.assign(pen, { font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`, fillStyle: style.color });
  for (const { 0: word, index } of element.textContent.matchAll(/\S+/g)) {
    range.setStart(element.firstChild, index);
    range.setEnd(element.firstChild, index + word.length);
    const [box] = range.getClientRects();
    pen.fillText(word, box.left - left, box.top + box.height / 2 - top);
  }
}

async function drawAsShown(pen, svg, left, top) {
  const [copy, box] = [svg.cloneNode(true), svg.getBoundingClientRect()];
  copy.setAttribute("style", `color: ${getComputedStyle(svg).color}`);
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy).toWellFormed())}`;
  await image.decode();
  pen.drawImage(image, box.left - left, box.top - top, box.width, box.height);
}

// With their titles and legends, in the page's colours, and with a last line that says how they were found.
export async function picture(card, mark) {
  const [MARGIN, FOOT, SCALE, MOST_PIXELS] = [16, 24, 2, 16_000];
  const charts = [...card.querySelectorAll(".chart")];
  const [first, last] = [charts[0], charts.at(-1)].map((chart) => chart.getBoundingClientRect());
  const [left, top] = [first.left - MARGIN, first.top - MARGIN];
  const [width, height] = [first.width + 2 * MARGIN, last.bottom - top + MARGIN + FOOT];
  const scale = Math.min(SCALE, MOST_PIXELS / height);
  const canvas = Object.assign(document.createElement("canvas"), { width: width * scale, height: height * scale });
  const pen = Object.assign(canvas.getContext("2d"), {
    fillStyle: getComputedStyle(card).backgroundColor,
    textBaseline: "middle",
  });
  pen.scale(scale, scale);
  pen.fillRect(0, 0, width, height);
  for (const text of card.querySelectorAll(".chart h3, .chart [aria-pressed=true], .legend > div"))
    writeAsShown(pen, text, left, top);
  for (const key of card.querySelectorAll(".legend > div")) {
    const box = key.getBoundingClientRect();
    pen.fillStyle = key.style.getPropertyValue("--line");
    pen.fillRect(box.left - left, box.top + 8 - top, 12, 4);
  }
  Object.assign(pen, { font: "12px Roboto, sans-serif", fillStyle: getComputedStyle(card).color });
  pen.fillText(mark, MARGIN, height - MARGIN);
  await Promise.all(charts.map((chart) => drawAsShown(pen, chart.querySelector("svg"), left, top)));
  return new Promise((resolve) => canvas.toBlob(resolve));
}
