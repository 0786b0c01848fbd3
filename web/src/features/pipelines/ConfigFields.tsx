/** The fields of each type of node. */

import { t } from "i18next";
import { useList } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { Choice, optionsOf, SelectField } from "@/ui/fields";
import type { Config, DraftNode } from "./draft";
import { TemplateField } from "./TemplateField";

const DISPATCH_MODES = ["allParallel", "manager"] as const;

interface Props {
  node: DraftNode;
  placeholders: string[];
  onChange: (changes: Config) => void;
}

export function ConfigFields(props: Props) {
  const { node, placeholders, onChange } = props;
  const { config } = node;
  const agents = useList("agent.list", {}).data ?? [];
  const teams = useList("team.list", {}).data ?? [];

  const text = (name: "title" | "prompt" | "spaceId" | "meetingId" | "heldAt", { isOptional = false } = {}) => ({
    label: t(`config.${name}`),
    value: config[name] ?? "",
    placeholders,
    onChange: (value: string) => onChange({ [name]: isOptional ? value || undefined : value }),
  });
  const agent = (
    <Reference
      label={t("common.agent")}
      among={agents}
      value={config.agentId}
      onChange={(agentId) => onChange({ agentId })}
    />
  );
  const repos = <Repos values={config.repoIds ?? []} onChange={(repoIds) => onChange({ repoIds })} />;
  const prompt = <TemplateField rows={6} {...text("prompt")} />;

  switch (node.type) {
    case "messaging.createSpace":
      return (
        <>
          {agent}
          <TemplateField {...text("title", { isOptional: true })} />
          {repos}
        </>
      );
    case "promptAgent":
      return (
        <>
          {agent}
          {prompt}
          <TemplateField
            code
            {...text("spaceId", { isOptional: true })}
            hint={t("config.spaceIdHint")}
            placeholders={placeholders.filter((it) => /^\{\{input\.|\.space_id\}\}$/.test(it))}
          />
        </>
      );
    case "team.dispatch":
      return (
        <>
          <Reference
            label={t("config.team")}
            hint={teams.length === 0 ? t("config.noTeams") : undefined}
            among={teams}
            value={config.teamId}
            onChange={(teamId) => onChange({ teamId })}
          />
          <SelectField
            label={t("config.dispatchMode")}
            hint={t("config.dispatchModeHint")}
            options={optionsOf(DISPATCH_MODES, (it) => t(`config.dispatchModes.${it}`))}
            value={config.dispatchMode}
            onChange={(event) => onChange({ dispatchMode: event.target.value as Schemas["DispatchMode"] })}
          />
          {prompt}
          {repos}
        </>
      );
    case "meeting.addDecisions":
      return (
        <>
          <TemplateField code {...text("meetingId")} hint={t("config.meetingIdHint")} />
          <TemplateField {...text("title")} />
          <TemplateField code {...text("heldAt", { isOptional: true })} hint={t("config.heldAtHint")} />
          <Decisions {...props} />
        </>
      );
  }
}

interface Named {
  id: string;
  name: string;
}

/** A config may hold an id, a name, or something that names nothing here. Each stays as it was written. */
function choicesOf(among: Named[], values: string[]) {
  const known = among.map(({ id, name }) => ({ value: values.includes(name) ? name : id, label: name }));
  const unknown = values.filter((value) => !known.some((it) => it.value === value));
  return [...optionsOf(unknown, (it) => it || t("config.choose")), ...known];
}

interface ReferenceProps {
  label: string;
  hint?: string;
  among: Named[];
  value?: string;
  onChange: (value: string) => void;
}

function Reference({ among, value = "", onChange, ...field }: ReferenceProps) {
  return (
    <SelectField
      {...field}
      options={choicesOf(among, [value])}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

function Repos({ values, onChange }: { values: string[]; onChange: (values: string[]) => void }) {
  const choices = choicesOf(useList("repo.list", {}).data ?? [], values);
  return (
    <fieldset className="field" hidden={choices.length === 0}>
      <legend>{t("settings.repositories")}</legend>
      <div className="dependency-choices">
        {choices.map(({ value, label }) => (
          <Choice
            key={label}
            checked={values.includes(value)}
            onChange={({ target }) =>
              onChange(target.checked ? [...values, value] : values.filter((it) => it !== value))
            }
          >
            <code>{label}</code>
          </Choice>
        ))}
      </div>
    </fieldset>
  );
}

function Decisions({ node, placeholders, onChange }: Props) {
  const { decisions = "" } = node.config;
  const isList = Array.isArray(decisions);
  const text = isList ? decisions.join("\n") : decisions;
  const write = (text: string, asList: boolean) => onChange({ decisions: asList ? text.split("\n") : text });
  return (
    <div className="stack tight">
      <TemplateField
        rows={4}
        label={t("config.decisions")}
        hint={isList ? undefined : t("config.decisionsHint")}
        value={text}
        placeholders={placeholders}
        onChange={(text) => write(text, isList)}
      />
      <Choice checked={isList} onChange={(event) => write(text, event.target.checked)}>
        {t("config.decisionsByLine")}
      </Choice>
    </div>
  );
}
