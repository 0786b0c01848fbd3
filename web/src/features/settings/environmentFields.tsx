/** The controls for a repository's variables, secrets and hosts. */

import { t } from "i18next";
import { Plus } from "lucide-react";
import { useRef, useState } from "react";
import { useList } from "@/api/hooks";
import { Button } from "@/ui/Button";
import { FieldGroup, optionsOf, Select, TextArea } from "@/ui/fields";
import { isolate } from "@/ui/format";
import { type Pair, PairsField } from "@/ui/PairsField";
import { Callout, Failure } from "@/ui/states";
import { covers, linesOf, type Reach, REACHES, reachOf, type SecretLists, withReach } from "./environment";

const EXAMPLE_HOSTS = "example.com, *.example.com, example.com:8443";

export function VariablesField({ variables, onChange }: { variables: Pair[]; onChange: (variables: Pair[]) => void }) {
  const words = {
    label: t("repos.variables"),
    hint: t("repos.variablesHint"),
    name: t("repos.variableName"),
    value: t("repos.variableValue"),
    add: t("repos.addVariable"),
    remove: t("repos.removeVariable"),
  };
  return <PairsField field="env" example="NAME" words={words} pairs={variables} onChange={onChange} />;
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
