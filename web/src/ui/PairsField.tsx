/** Names with their values, a row for each. */

import { t } from "i18next";
import { Plus, Trash2 } from "lucide-react";
import { useEffect, useRef } from "react";
import { Button, IconButton } from "./Button";
import { FieldGroup } from "./fields";

export interface Pair {
  /** Tells rows apart while their names are being typed. */
  key: number;
  name: string;
  value: string;
}

export const pairsOf = (record: Record<string, string>): Pair[] =>
  Object.entries(record).map(([name, value], key) => ({ key, name, value }));

/** Rows that are blank are left out. */
export function recordOf(pairs: Pair[]) {
  const filled = pairs.filter(({ name, value }) => name.trim() || value);
  return Object.fromEntries(filled.map(({ name, value }) => [name.trim(), value]));
}

interface Props {
  /** The field of the request that the rows make up. */
  field: string;
  words: Record<"label" | "hint" | "name" | "value" | "add" | "remove", string>;
  /** Stands in an empty name. */
  example: string;
  pairs: Pair[];
  onChange: (pairs: Pair[]) => void;
}

export function PairsField({ field, words, example, pairs, onChange }: Props) {
  const addButton = useRef<HTMLButtonElement>(null);
  const add = () => onChange([...pairs, { key: (pairs.at(-1)?.key ?? 0) + 1, name: "", value: "" }]);
  const remove = (index: number) => {
    onChange(pairs.toSpliced(index, 1));
    addButton.current?.focus();
  };
  const firstNamed = (name: string) => pairs.findIndex((it) => it.name.trim() === name.trim());

  return (
    <FieldGroup label={words.label} hint={words.hint} fields={[field]}>
      {pairs.map((pair, index) => (
        <PairRow
          key={pair.key}
          words={words}
          example={example}
          pair={pair}
          isRepeated={pair.name.trim() !== "" && firstNamed(pair.name) < index}
          onChange={(edited) => onChange(pairs.with(index, edited))}
          onRemove={() => remove(index)}
        />
      ))}
      <div className="row">
        <Button ref={addButton} icon={Plus} onClick={add}>
          {words.add}
        </Button>
      </div>
    </FieldGroup>
  );
}

interface RowProps extends Pick<Props, "words" | "example"> {
  pair: Pair;
  /** An earlier row has its name, and only one of the two values would be saved. */
  isRepeated: boolean;
  onChange: (pair: Pair) => void;
  onRemove: () => void;
}

function PairRow({ words, example, pair, isRepeated, onChange, onRemove }: RowProps) {
  const name = useRef<HTMLInputElement>(null);
  useEffect(() => name.current?.setCustomValidity(isRepeated ? t("problem.already_exists") : ""), [isRepeated]);
  return (
    <div className="pair">
      <input
        ref={name}
        className="input code"
        aria-label={words.name}
        placeholder={example}
        autoComplete="off"
        spellCheck={false}
        autoFocus={pair.name === ""}
        value={pair.name}
        onChange={(event) => onChange({ ...pair, name: event.target.value })}
      />
      {/* An input would drop the line breaks of a value that has several lines. */}
      <textarea
        className="input code"
        aria-label={words.value}
        rows={Math.min(pair.value.split("\n").length, 4)}
        spellCheck={false}
        value={pair.value}
        onChange={(event) => onChange({ ...pair, value: event.target.value })}
      />
      <IconButton icon={Trash2} label={words.remove} onClick={onRemove} />
    </div>
  );
}
