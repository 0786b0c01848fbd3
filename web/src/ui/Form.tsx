import { t } from "i18next";
import { type ComponentProps, type KeyboardEvent, useRef } from "react";
import { useFormDraft } from "./formDraft";
import { nonBlankLines } from "./lines";

/** Safari ends a composition before the key that confirms it arrives, and marks that key only by its code. */
export const isComposing = (event: KeyboardEvent) => event.nativeEvent.isComposing || event.keyCode === 229;

/** The values of a form's named controls. */
export class Values {
  constructor(private readonly data: FormData) {}

  all = (name: string) => this.data.getAll(name).filter((value) => typeof value === "string");
  exact = (name: string) => this.all(name)[0] ?? "";
  text = (name: string) => this.exact(name).trim();
  optional = (name: string) => this.text(name) || undefined;
  lines = (name: string) => nonBlankLines(this.exact(name));
  number = (name: string) => (this.text(name) ? Number(this.text(name)) : undefined);
  /** The value of a select, whose options are all of this type. */
  choice = <Choice extends string>(name: string) => this.text(name) as Choice;
}

interface Props extends Omit<ComponentProps<"form">, "onSubmit" | "onReset" | "ref"> {
  /** The title of its dialog, which tells it from the page's other forms. */
  subject?: string;
  /** False for a form that keeps its own draft, or that holds what must not be stored. */
  keepsDraft?: boolean;
  /** What is typed is kept until this has succeeded. The caller shows a refusal. */
  onSubmit: (values: Values) => unknown;
  /** A button of the type `reset` has been pressed, and the draft is gone. */
  onDiscard?: () => void;
}

/** A form that keeps what is typed in it, and that the Enter which confirms an input method's text does not submit. */
export function Form({
  subject,
  keepsDraft = true,
  onSubmit,
  onDiscard,
  className = "stack",
  children,
  ...rest
}: Props) {
  const element = useRef<HTMLFormElement>(null);
  const draft = useFormDraft(element, keepsDraft, subject);
  // React passes events up through portals, and a dialog's form may be drawn inside another.
  return (
    <form
      ref={element}
      className={className}
      onKeyDown={(event) => {
        if (event.key === "Enter" && isComposing(event)) event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        Promise.resolve(onSubmit(new Values(new FormData(event.currentTarget)))).then(draft.forget, () => {});
      }}
      onReset={(event) => {
        event.preventDefault();
        event.stopPropagation();
        draft.forget();
        onDiscard?.();
      }}
      {...rest}
    >
      {draft.wasRestored && (
        <p className="muted small" role="status">
          {t("common.draftRestored")}
        </p>
      )}
      {children}
    </form>
  );
}
