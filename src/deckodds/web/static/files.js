// Files in and out. In a form, a file is its bytes in base64, under a name that is never a path.
import { ask } from "./connection.js";
import { inWords, serverIsThere, tell } from "./notice.js";
import { catalogue } from "./work.js";

const { files: MOST_FILES, bytes: MOST_BYTES } = catalogue.most;

const read = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.slice(reader.result.lastIndexOf(",") + 1));
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });

// Says so to the visitor if they do not.
export function fit(sizes) {
  if (sizes.length <= MOST_FILES && sizes.reduce((a, b) => a + b, 0) <= MOST_BYTES) return true;
  const most = `The page holds at most ${MOST_FILES} files, of ${MOST_BYTES / 1e6} MB together.`;
  tell(`${most} Save a large workbook as CSV, or use the command line. Card data goes in at “Magic card types”.`);
  return false;
}

export const sizes = (files) => Object.values(files).map((data) => Math.floor(data.length * 0.75) - 2);

export async function takeEach(files, take) {
  for (const file of files) {
    if (file.size > 2 * MOST_BYTES) return fit([file.size]); // A saved model is larger than its files.
    const data = await read(file).catch(() => tell(`${file.name} could not be read.`));
    if (data === undefined) return;
    await take(file.name || "deck", file.size ? data : "");
  }
}

export function saveBlob(name, blob) {
  const anchor = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

export function save({ name, data }) {
  const bytes = atob(data);
  saveBlob(name, new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))]));
}

export async function download(job, fields) {
  if (!serverIsThere()) return;
  const { Download, Failed } = await ask(job, fields, `${job} ${fields.text}`);
  if (Failed) tell(inWords(Failed));
  else save(Download);
}
