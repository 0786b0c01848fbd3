/** Keeps what is typed in a form until it has been submitted or discarded, and puts it back when the form returns. */

import { type RefObject, useEffect, useRef, useState } from "react";
import { keepJson, readKeptJson } from "@/api/tabStorage";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Only the controls that the person has touched. */
type Draft = Record<string, string | boolean>;

const isCheckbox = (control: Control): control is HTMLInputElement => control.type === "checkbox";

/** A control with no name and no label is one of a changing number of rows, and could not be found again. */
function idOf(control: Control) {
  const name = control.name || control.labels?.[0]?.textContent;
  if (!name || ["password", "file", "radio"].includes(control.type)) return undefined;
  return isCheckbox(control) ? `${name}=${control.value}` : name;
}

const controlsOf = (form: HTMLFormElement) => [...form.querySelectorAll<Control>("input, textarea, select")];

/** Dialogs for two records can share a page and a title. They then differ in the first field, such as a name. */
function nameOf(form: HTMLFormElement, title?: string) {
  const [first] = controlsOf(form);
  return `form:${JSON.stringify([location.pathname, title, title ? first?.value : first && idOf(first)])}`;
}

/** Does what a person would, so that a control whose value React holds hears of it too. */
function enter(control: Control, value: string | boolean) {
  if (isCheckbox(control)) return control.checked !== value && control.click();
  Reflect.set(Object.getPrototypeOf(control) as object, "value", value, control);
  control.dispatchEvent(new Event(control instanceof HTMLSelectElement ? "change" : "input", { bubbles: true }));
}

const canTake = (control: Control, value: string | boolean) =>
  !control.disabled &&
  (!(control instanceof HTMLSelectElement) || [...control.options].some((it) => it.value === value));

export function useFormDraft(element: RefObject<HTMLFormElement | null>, isKept: boolean, title?: string) {
  const name = useRef<string>(undefined);
  const [wasRestored, setRestored] = useState(false);

  useEffect(() => {
    const form = element.current;
    if (!form || !isKept) return;
    const draftName = (name.current ??= nameOf(form, title));
    const awaited = new Map(Object.entries(readKeptJson<Draft>(draftName) ?? {}));

    // A field may appear only when its choices have loaded, or once another field has its value.
    const restore = () => {
      for (const control of controlsOf(form)) {
        const id = idOf(control) ?? "";
        const value = awaited.get(id);
        if (value === undefined || !canTake(control, value)) continue;
        awaited.delete(id);
        enter(control, value);
        setRestored(true);
      }
    };
    const record = ({ target }: Event) => {
      const control = target as Control;
      const id = idOf(control);
      if (!id) return;
      awaited.delete(id);
      const value = isCheckbox(control) ? control.checked : control.value;
      keepJson(draftName, { ...readKeptJson<Draft>(draftName), [id]: value });
    };

    const observer = new MutationObserver(restore);
    if (awaited.size > 0) observer.observe(form, { subtree: true, childList: true });
    queueMicrotask(restore);
    form.addEventListener("input", record);
    return () => {
      observer.disconnect();
      form.removeEventListener("input", record);
    };
  }, [element, isKept, title]);

  const forget = () => {
    if (name.current) keepJson(name.current, undefined);
    setRestored(false);
  };
  return { wasRestored, forget };
}
