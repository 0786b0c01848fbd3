import type { ComponentProps, KeyboardEvent } from "react";

/** Safari ends a composition before the key that confirms it arrives, and marks that key only by its code. */
export const isComposing = (event: KeyboardEvent) => event.nativeEvent.isComposing || event.keyCode === 229;

/** The values of a form's named controls. */
export class Values {
  constructor(private readonly data: FormData) {}

  all = (name: string) => this.data.getAll(name).filter((value) => typeof value === "string");
  exact = (name: string) => this.all(name)[0] ?? "";
  text = (name: string) => this.exact(name).trim();
  optional = (name: string) => this.text(name) || undefined;
  /** The lines that are not blank. */
  lines = (name: string) =>
    this.exact(name)
      .split("\n")
      .map((it) => it.trim())
      .filter(Boolean);
  number = (name: string) => (this.text(name) ? Number(this.text(name)) : undefined);
  /** The value of a select, whose options are all of this type. */
  choice = <Choice extends string>(name: string) => this.text(name) as Choice;
}

interface Props extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit: (values: Values, form: HTMLFormElement) => void;
}

/** A form that the Enter which confirms an input method's text does not submit. */
export function Form({ onSubmit, className = "stack", ...rest }: Props) {
  return (
    <form
      className={className}
      onKeyDown={(event) => {
        if (event.key === "Enter" && isComposing(event)) event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes events up through portals, and a dialog's form may be drawn inside another.
        event.stopPropagation();
        onSubmit(new Values(new FormData(event.currentTarget)), event.currentTarget);
      }}
      {...rest}
    />
  );
}
