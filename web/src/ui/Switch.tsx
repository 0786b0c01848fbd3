import { Switch as Base } from "@base-ui/react/switch";

interface Props {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
}

export function Switch({ label, onChange, ...state }: Props) {
  return (
    <label className="choice">
      <Base.Root className="switch" onCheckedChange={onChange} {...state}>
        <Base.Thumb />
      </Base.Root>
      {label}
    </label>
  );
}
