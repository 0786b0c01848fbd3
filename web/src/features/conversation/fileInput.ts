/** Takes files from a paste and from a drop. */

import { type ClipboardEvent, useEffect, useEffectEvent, useState } from "react";

/** The server takes no longer message, so a longer text can only be meant as a file. */
const MAX_MESSAGE_BYTES = 128 * 1024;

/** None means that the paste is text for the box. */
export function pastedFiles({ clipboardData: clipboard }: ClipboardEvent) {
  const text = clipboard.getData("text/plain");
  // An office program copies a picture of its text along with the text.
  const isRichText = !!text && clipboard.types.includes("text/html");
  if (clipboard.files.length > 0 && !isRichText) return [...clipboard.files];
  const asFile = new File([text], "pasted.txt");
  return asFile.size > MAX_MESSAGE_BYTES ? [asFile] : [];
}

/**
 * Takes a drop anywhere on the page, since one that missed would have the browser leave the page for the file. Returns
 * whether files are being dragged over it.
 */
export function useDroppedFiles(onFiles: (files: File[]) => void) {
  const [isDragging, setDragging] = useState(false);
  const take = useEffectEvent(onFiles);
  useEffect(() => {
    const onDrag = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover");
      if (event.type === "drop") take([...event.dataTransfer.files]);
    };
    const stop = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) window.addEventListener(type, onDrag, stop);
    return () => stop.abort();
  }, []);
  return isDragging;
}
