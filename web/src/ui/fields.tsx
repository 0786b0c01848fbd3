/** Form controls, each with its label. */

import { ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import { Refusal, useRefusal } from "./refusal";

interface Labelled {
  label: string;
  hint?: string;
}

interface FieldProps extends Labelled {
  /** The control's name, by which a refusal finds it. */
  name?: string;
  children: (control: { id: string; "aria-describedby"?: string; "aria-invalid"?: true }) => ReactNode;
}

const describedBy = (id: string, hint?: string, refusal?: Error) =>
  [hint && `${id}-hint`, refusal && `${id}-refusal`].filter(Boolean).join(" ") || undefined;

export function Field({ label, hint, name, children }: FieldProps) {
  const id = useId();
  const refusal = useRefusal(name);
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": describedBy(id, hint, refusal), "aria-invalid": refusal && true })}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
      {refusal && <Refusal id={`${id}-refusal`} error={refusal} />}
    </div>
  );
}

interface GroupProps extends Labelled {
  /** The fields of the request that its controls make up. */
  fields?: string[];
  children: ReactNode;
}

/** Several controls under one label. */
export function FieldGroup({ label, hint, fields = [], children }: GroupProps) {
  const id = useId();
  const refusal = useRefusal(...fields);
  return (
    <fieldset className="field" aria-describedby={describedBy(id, hint, refusal)}>
      <legend>{label}</legend>
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
      {children}
      {refusal && <Refusal id={`${id}-refusal`} error={refusal} />}
    </fieldset>
  );
}

/** Code reads from the left in every language, and other text takes the direction of what is typed. */
const typing = (code?: boolean) =>
  code ? { className: "input code", spellCheck: false } : { className: "input", dir: "auto", placeholder: " " };

export function TextField({ label, hint, code, ...rest }: Labelled & ComponentProps<"input"> & { code?: boolean }) {
  return (
    <Field label={label} hint={hint} name={rest.name}>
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
    <Field label={label} hint={hint} name={rest.name}>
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
    <Field label={label} hint={hint} name={rest.name}>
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
