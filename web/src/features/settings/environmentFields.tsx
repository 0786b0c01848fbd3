/** The controls for a repository's variables, secrets and hosts. */

import { t } from "i18next";
import { Plus, Trash2 } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useList } from "@/api/hooks";
import { Button, IconButton } from "@/ui/Button";
import { FieldGroup, optionsOf, Select, TextArea } from "@/ui/fields";
import { isolate } from "@/ui/format";
import { Callout, Failure } from "@/ui/states";
import { covers, linesOf, type Reach, REACHES, reachOf, type SecretLists, withReach } from "./environment";

const EXAMPLE_HOSTS = "example.com, *.example.com, example.com:8443";

interface Variable {
  /** Tells rows apart while their names are being typed. */
  key: number;
  name: string;
  value: string;
}

export function VariablesField({
  variables,
  onChange,
}: {
  variables: Variable[];
  onChange: (variables: Variable[]) => void;
}) {
  const addButton = useRef<HTMLButtonElement>(null);
  const add = () => onChange([...variables, { key: (variables.at(-1)?.key ?? 0) + 1, name: "", value: "" }]);
  const remove = (index: number) => {
    onChange(variables.toSpliced(index, 1));
    addButton.current?.focus();
  };
  const firstNamed = (name: string) => variables.findIndex((it) => it.name.trim() === name.trim());

  return (
    <FieldGroup label={t("repos.variables")} hint={t("repos.variablesHint")} fields={["env"]}>
      {variables.map((variable, index) => (
        <VariableRow
          key={variable.key}
          variable={variable}
          isRepeated={variable.name.trim() !== "" && firstNamed(variable.name) < index}
          onChange={(edited) => onChange(variables.with(index, edited))}
          onRemove={() => remove(index)}
        />
      ))}
      <div className="row">
        <Button ref={addButton} icon={Plus} onClick={add}>
          {t("repos.addVariable")}
        </Button>
      </div>
    </FieldGroup>
  );
}

interface RowProps {
  variable: Variable;
  /** An earlier row has its name, and only one of the two values would be saved. */
  isRepeated: boolean;
  onChange: (variable: Variable) => void;
  onRemove: () => void;
}

function VariableRow({ variable, isRepeated, onChange, onRemove }: RowProps) {
  const name = useRef<HTMLInputElement>(null);
  useEffect(() => name.current?.setCustomValidity(isRepeated ? t("problem.already_exists") : ""), [isRepeated]);
  return (
    <div className="variable">
      <input
        ref={name}
        className="input code"
        aria-label={t("repos.variableName")}
        placeholder="NAME"
        autoComplete="off"
        spellCheck={false}
        autoFocus={variable.name === ""}
        value={variable.name}
        onChange={(event) => onChange({ ...variable, name: event.target.value })}
      />
      {/* An input would drop the line breaks of a value that has several lines. */}
      <textarea
        className="input code"
        aria-label={t("repos.variableValue")}
        rows={Math.min(variable.value.split("\n").length, 4)}
        spellCheck={false}
        value={variable.value}
        onChange={(event) => onChange({ ...variable, value: event.target.value })}
      />
      <IconButton icon={Trash2} label={t("repos.removeVariable")} onClick={onRemove} />
    </div>
  );
}

export function SecretsField({ lists, onChange }: { lists: SecretLists; onChange: (lists: SecretLists) => void }) {
  const stored = useList("secret.list", {});
  const names = new Set([...(stored.data ?? []).map((it) => it.name), ...lists.secrets, ...lists.command_secrets]);
  return (
    <FieldGroup label={t("settings.secrets")} hint={t("repos.secretsHint")} fields={["secrets", "command_secrets"]}>
      {stored.isSuccess && names.size === 0 && <p className="muted">{t("repos.noSecrets")}</p>}
      <Failure error={stored.error} />
      {[...names].sort().map((name) => (
        <div key={name} className="secret-reach">
          <span>
            <code>{name}</code>
          </span>
          <Select
            aria-label={name}
            options={optionsOf(REACHES, (it) => t(`repos.reach.${it}`))}
            value={reachOf(lists, name)}
            onChange={(event) => onChange(withReach(lists, name, event.target.value as Reach))}
          />
        </div>
      ))}
      <div role="status">
        {lists.command_secrets.length > 0 && <Callout tone="warn">{t("repos.commandSecretsWarning")}</Callout>}
      </div>
    </FieldGroup>
  );
}

/** `reached` are the hosts that the repository's setup has connected to. */
export function HostsField({ allowed, reached }: { allowed: string[]; reached: string[] }) {
  const [text, setText] = useState(allowed.join("\n"));
  const area = useRef<HTMLTextAreaElement>(null);
  const hosts = linesOf(text);
  const suggested = reached.filter((host) => !hosts.some((it) => covers(it, host)));
  const allow = (host: string) => {
    setText([...hosts, host].join("\n"));
    // Its button goes away, and the focus would go with it.
    area.current?.focus();
  };

  return (
    <>
      <TextArea
        ref={area}
        code
        rows={3}
        name="allowed_hosts"
        label={t("repos.hosts")}
        hint={t("repos.hostsHint", { examples: isolate(EXAMPLE_HOSTS) })}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {suggested.length > 0 && (
        <FieldGroup label={t("repos.suggested")} hint={t("repos.suggestedHint")}>
          <div className="row wrap">
            {suggested.map((host) => (
              <Button key={host} icon={Plus} aria-label={t("repos.allowHost", { host })} onClick={() => allow(host)}>
                <code>{host}</code>
              </Button>
            ))}
          </div>
        </FieldGroup>
      )}
    </>
  );
}
