/** Form controls, each with its label. */

import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: string;
}

interface FieldProps extends Labelled {
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

/** Code reads from the left in every language, and other text takes the direction of what is typed. */
const typing = (code?: boolean) =>
  code ? { className: "input code", spellCheck: false } : { className: "input", dir: "auto", placeholder: " " };

export function TextField({ label, hint, code, ...rest }: Labelled & ComponentProps<"input"> & { code?: boolean }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input autoComplete="off" {...typing(code)} {...control} {...rest} />}
    </Field>
  );
}

export function SuggestField({ suggestions, ...field }: ComponentProps<typeof TextField> & { suggestions: string[] }) {
  const id = useId();
  return (
    <>
      <TextField list={id} {...field} />
      <datalist id={id}>
        {[...new Set(suggestions)].map((it) => (
          <option key={it} value={it} />
        ))}
      </datalist>
    </>
  );
}

export function TextArea({ label, hint, code, ...rest }: Labelled & ComponentProps<"textarea"> & { code?: boolean }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <textarea rows={4} {...typing(code)} {...control} {...rest} />}
    </Field>
  );
}

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
}

export const optionsOf = <Value extends string>(values: readonly Value[], label: (value: Value) => string) =>
  values.map((value) => ({ value, label: label(value) }));

type SelectProps = ComponentProps<"select"> & { options: Option[] };

export function Select({ options, className = "compact", ...rest }: SelectProps) {
  return (
    <span className="select">
      <select className={`input ${className}`} {...rest}>
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

export function SelectField({ label, hint, ...rest }: Labelled & SelectProps) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <Select className="" {...control} {...rest} />}
    </Field>
  );
}

export function Choice({ children, className = "", ...rest }: ComponentProps<"input">) {
  return (
    <label className={`choice ${className}`}>
      <input type="checkbox" {...rest} />
      {children}
    </label>
  );
}

/** The attributes of a field for an amount of money. */
export const DOLLARS = { type: "number", min: 0, step: "any", dir: "ltr" } as const;
/** And for a number of days, up to a century. */
export const DAYS = { type: "number", min: 1, max: 36_500, dir: "ltr" } as const;
