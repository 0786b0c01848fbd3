/** A node's `extras`, as rows of a name and a value. */

import { t } from "i18next";
import { Plus, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { Button, IconButton } from "@/ui/Button";
import { Remark } from "@/ui/Remark";
import { Callout } from "@/ui/states";
import type { Extra } from "./draft";
import type { NodeType } from "./kinds";

/** Of the nodes that read `mode`, what each does without it. */
const DEFAULT_MODES: Partial<Record<NodeType, string>> = {
  "messaging.createSpace": "review",
  "team.dispatch": "agent",
};
const MODES = ["plan", "review", "agent"];

export function Extras({ type, rows, onChange }: { type: NodeType; rows: Extra[]; onChange: (rows: Extra[]) => void }) {
  const id = useId();
  const addButton = useRef<HTMLButtonElement>(null);
  const [hasAdded, setHasAdded] = useState(false);
  const mode = DEFAULT_MODES[type];
  const repeated = rows.find(([name], index) => name && rows.findIndex(([it]) => it === name) < index)?.[0];
  const box = { className: "input code", spellCheck: false, autoComplete: "off" };

  const add = () => {
    setHasAdded(true);
    onChange([...rows, ["", ""]]);
  };
  const remove = (index: number) => {
    onChange(rows.toSpliced(index, 1));
    addButton.current?.focus();
  };

  return (
    <fieldset className="field extras">
      <legend>{t("extras.title")}</legend>
      <Remark className="muted small" text={mode ? t("extras.modeHint", { mode }) : t("extras.unreadHint")} />
      {type === "team.dispatch" && <Remark className="muted small" text={t("extras.triggerHint")} />}
      {rows.map(([name, value], index) => (
        <div key={index} className="row">
          <input
            {...box}
            aria-label={t("extras.name", { row: index + 1 })}
            autoFocus={hasAdded}
            list={mode && `${id}-names`}
            value={name}
            onChange={(event) => onChange(rows.with(index, [event.target.value, value]))}
          />
          {/* A value that the API was given as other JSON keeps its type until it is edited. */}
          <input
            {...box}
            aria-label={t("extras.value", { row: index + 1 })}
            list={mode && name === "mode" ? `${id}-modes` : undefined}
            value={typeof value === "string" ? value : JSON.stringify(value)}
            onChange={(event) => onChange(rows.with(index, [name, event.target.value]))}
          />
          <IconButton icon={X} label={t("extras.remove", { row: index + 1 })} onClick={() => remove(index)} />
        </div>
      ))}
      {repeated && (
        <Callout tone="warn">
          <Remark text={t("extras.repeated", { name: repeated })} />
        </Callout>
      )}
      <Button ref={addButton} icon={Plus} onClick={add}>
        {t("extras.add")}
      </Button>
      <datalist id={`${id}-names`}>
        <option value="mode" />
      </datalist>
      <datalist id={`${id}-modes`}>
        {MODES.map((it) => (
          <option key={it} value={it} />
        ))}
      </datalist>
    </fieldset>
  );
}
