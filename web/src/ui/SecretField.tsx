import { t } from "i18next";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useList } from "@/api/hooks";
import { Button } from "./Button";
import { optionsOf, SelectField } from "./fields";
import { NewKeyDialog } from "./NewKeyDialog";

interface Props {
  name: string;
  label: string;
  hint: string;
  required?: boolean;
  defaultValue?: string | null;
  /** It is a key that signs webhooks, so a random one will do. */
  canGenerate?: boolean;
}

/** Chooses one of the workspace's secrets by its name. */
export function SecretField({ defaultValue, canGenerate, ...field }: Props) {
  const stored = useList("secret.list", {}).data ?? [];
  const [chosen, setChosen] = useState(defaultValue ?? "");
  const [isGenerating, setGenerating] = useState(false);
  const names = new Set(["", ...stored.map((it) => it.name), chosen]);
  return (
    <div className="stack tight">
      <SelectField
        {...field}
        options={optionsOf([...names], (it) => it || t(field.required ? "secrets.choose" : "common.none"))}
        value={chosen}
        onChange={(event) => setChosen(event.target.value)}
      />
      {canGenerate && (
        <div className="row">
          <Button icon={KeyRound} onClick={() => setGenerating(true)}>
            {t("secrets.generate")}
          </Button>
        </div>
      )}
      {isGenerating && <NewKeyDialog onStored={setChosen} onClose={() => setGenerating(false)} />}
    </div>
  );
}
