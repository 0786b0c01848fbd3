/** Time enough for the browser to have opened the file. */
const KEEP_FILE_MS = 60_000;

/** Has the browser save these bytes under a name. */
export function saveFile(name: string, bytes: Blob) {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(bytes) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MS);
}
