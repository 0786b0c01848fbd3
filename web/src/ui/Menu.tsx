import { Menu as Base } from "@base-ui/react/menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode, RefObject } from "react";
import type { Option } from "./fields";

interface Props {
  trigger: ReactElement;
  /** Where the focus goes when it closes, if not back to the trigger. */
  finalFocus?: RefObject<HTMLElement | null>;
  children: ReactNode;
}

export function Menu({ trigger, finalFocus, children }: Props) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner align="start" sideOffset={4}>
          <Base.Popup className="popup menu" finalFocus={finalFocus}>
            {children}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

export function MenuItem({ icon: Icon, label, onClick }: { icon?: LucideIcon; label: ReactNode; onClick: () => void }) {
  return (
    <Base.Item className="menu-item" onClick={onClick}>
      {Icon && <Icon />}
      {label}
    </Base.Item>
  );
}

interface ChoicesProps<Value extends string> {
  label: string;
  value: Value;
  options: (Option<Value> & { hint?: string; icon?: LucideIcon })[];
  onChange: (value: Value) => void;
}

export function MenuChoices<Value extends string>({ label, value, options, onChange }: ChoicesProps<Value>) {
  return (
    <Base.RadioGroup aria-label={label} value={value} onValueChange={(next) => onChange(next as Value)}>
      {options.map(({ value, label, hint, icon: Icon }) => (
        <Base.RadioItem key={value} className="menu-item" value={value} label={label} closeOnClick>
          {Icon && <Icon />}
          <div className="grow">
            <bdi>{label}</bdi>
            {hint && <p className="muted small">{hint}</p>}
          </div>
          <Base.RadioItemIndicator className="toned" data-tone="accent">
            <Check />
          </Base.RadioItemIndicator>
        </Base.RadioItem>
      ))}
    </Base.RadioGroup>
  );
}

interface ChecksProps {
  values: string[];
  options: Option[];
  onChange: (values: string[]) => void;
}

export function MenuChecks({ values, options, onChange }: ChecksProps) {
  return options.map(({ value, label }) => (
    <Base.CheckboxItem
      key={value}
      className="menu-item"
      checked={values.includes(value)}
      onCheckedChange={(isOn) => onChange(isOn ? [...values, value] : values.filter((it) => it !== value))}
    >
      <span className="grow">
        <bdi>{label}</bdi>
      </span>
      <Base.CheckboxItemIndicator className="toned" data-tone="accent">
        <Check />
      </Base.CheckboxItemIndicator>
    </Base.CheckboxItem>
  ));
}
