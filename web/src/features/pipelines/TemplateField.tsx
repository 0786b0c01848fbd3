import { t } from "i18next";
import { Braces } from "lucide-react";
import { useRef } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "@/ui/Button";
import { TextArea, TextField } from "@/ui/fields";
import { Menu, MenuItem } from "@/ui/Menu";

interface Props {
  label: string;
  hint?: string;
  code?: boolean;
  /** Makes it a box of many lines. */
  rows?: number;
  value: string;
  placeholders: string[];
  onChange: (value: string) => void;
}

/** Text that may hold placeholders, with a menu that puts one where the caret is. */
export function TemplateField({ rows, placeholders, onChange, ...field }: Props) {
  const control = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const props = {
    ...field,
    ref: control,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };

  const insert = (placeholder: string) => {
    const box = control.current!;
    const before = box.value.slice(0, box.selectionStart) + placeholder;
    flushSync(() => onChange(before + box.value.slice(box.selectionEnd)));
    box.setSelectionRange(before.length, before.length);
  };

  return (
    <div className="template-field">
      {rows ? <TextArea rows={rows} {...props} /> : <TextField {...props} />}
      {placeholders.length > 0 && (
        <Menu
          trigger={<IconButton icon={Braces} label={t("config.insert", { field: field.label })} />}
          finalFocus={control}
        >
          {placeholders.map((it) => (
            <MenuItem key={it} label={<code>{it}</code>} onClick={() => insert(it)} />
          ))}
        </Menu>
      )}
    </div>
  );
}
