/** The rules that allow, hold or deny an agent's calls, and its changes to files. */

import { t } from "i18next";
import { Plus, Shield } from "lucide-react";
import { useState } from "react";
import { useList } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Schemas, Settings } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Choice, optionsOf, SelectField, SuggestField, TextArea, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Page, Section, Table } from "@/ui/layout";
import { Segments } from "@/ui/Segments";
import { Empty } from "@/ui/states";
import { useConfigureAtOnce, useConfigureInDialog } from "./conflict";
import { RemoveCell } from "./RemoveCell";
import { SettingSwitch, WithSettings } from "./WithSettings";

type Verdict = Schemas["Verdict"];

const TONES = { allow: "good", ask: "warn", deny: "bad" } as const;
const SUBJECTS = ["call", "paths"] as const;
const COMMON_TOOLS = ["bash", "write_file", "edit_file", "delegate_task"];

const verdicts = () => optionsOf(["allow", "ask", "deny"] as const, (it) => t(`guardrails.verdicts.${it}`));

export function Guardrails() {
  return (
    <Page title={t("settings.guardrails")} hint={t("guardrails.hint")}>
      <WithSettings>
        {(settings) => (
          <>
            <Rules settings={settings} />
            <Unlisted settings={settings} />
            <SettingSwitch name="require_second_person" settings={settings} />
          </>
        )}
      </WithSettings>
    </Page>
  );
}

function Rules({ settings }: { settings: Settings }) {
  const rules = settings.guardrails;
  const isAdmin = useCan().configure;
  const configure = useConfigureAtOnce();
  const [isAdding, setAdding] = useState(false);
  const columns = [t("guardrails.subject"), t("guardrails.matches"), t("guardrails.verdict"), ""];
  const addButton = isAdmin && (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      {t("guardrails.add")}
    </Button>
  );

  return (
    <Section title={t("guardrails.rules")} hint={t("guardrails.rulesHint")} action={addButton}>
      {rules.length === 0 ? (
        <Empty icon={Shield} title={t("guardrails.empty")} />
      ) : (
        <Table label={t("guardrails.rules")} columns={columns}>
          {rules.map(({ tool, command, network, paths = [], verdict }, index) => (
            <tr key={index}>
              <th scope="row">{paths.length > 0 ? t("guardrails.subjects.paths") : <code>{tool ?? "bash"}</code>}</th>
              <td>
                {command || paths.length > 0 ? (
                  <code className="verbatim">{command ?? paths.join("\n")}</code>
                ) : (
                  t("guardrails.any")
                )}{" "}
                {network && <Badge>{t("guardrails.network")}</Badge>}
              </td>
              <td>
                <Badge tone={TONES[verdict]}>{t(`guardrails.verdicts.${verdict}`)}</Badge>
              </td>
              <RemoveCell
                busy={configure.isPending}
                onRemove={() => configure.mutate({ seen: settings, change: { guardrails: rules.toSpliced(index, 1) } })}
              />
            </tr>
          ))}
        </Table>
      )}
      <p className="muted">{t("guardrails.ciHint")}</p>
      {isAdding && <RuleDialog settings={settings} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function RuleDialog({ settings, onClose }: { settings: Settings; onClose: () => void }) {
  const configure = useConfigureInDialog(settings);
  const servers = useList("mcp_server.list", {}).data ?? [];
  const [subject, setSubject] = useState<(typeof SUBJECTS)[number]>("call");
  const submit = (values: Values) => {
    const match =
      subject === "paths"
        ? { paths: values.lines("paths") }
        : { tool: values.text("tool"), command: values.optional("command"), network: !!values.text("network") };
    const rule = { ...match, verdict: values.choice<Verdict>("verdict") };
    return configure.save((seen) => ({ guardrails: [...seen.guardrails, rule] }));
  };
  return (
    <FormDialog
      title={t("guardrails.add")}
      action={t("common.add")}
      change={configure}
      onSubmit={submit}
      onClose={onClose}
    >
      <div>
        <Segments
          label={t("guardrails.subject")}
          value={subject}
          options={optionsOf(SUBJECTS, (it) => t(`guardrails.subjects.${it}`))}
          onChange={setSubject}
        />
      </div>
      {subject === "paths" ? (
        <TextArea
          required
          code
          name="paths"
          label={t("studio.paths")}
          hint={t("guardrails.pathsHint")}
          onChange={({ target }) => target.setCustomValidity(target.value.trim() ? "" : t("pipelines.blankInput"))}
        />
      ) : (
        <>
          <SuggestField
            required
            code
            name="tool"
            label={t("guardrails.tool")}
            hint={t("guardrails.toolHint")}
            suggestions={[...COMMON_TOOLS, ...servers.map(({ name }) => `${name}__*`)]}
            defaultValue="bash"
          />
          <TextField code name="command" label={t("guardrails.command")} hint={t("guardrails.commandHint")} />
          <Choice name="network">{t("guardrails.networkChoice")}</Choice>
        </>
      )}
      <SelectField name="verdict" label={t("guardrails.verdict")} options={verdicts()} defaultValue="ask" />
    </FormDialog>
  );
}

function Unlisted({ settings }: { settings: Settings }) {
  const configure = useConfigureAtOnce();
  const shown = (configure.isPending && configure.variables.change.unlisted_commands) || settings.unlisted_commands;
  const choose = (verdict: Verdict) =>
    configure.mutate({ seen: { ...settings, unlisted_commands: shown }, change: { unlisted_commands: verdict } });
  return (
    <div className="card padded">
      <SelectField
        label={t("guardrails.unlisted")}
        hint={t("guardrails.unlistedHint")}
        disabled={!useCan().configure}
        options={verdicts()}
        value={shown}
        onChange={(event) => choose(event.target.value as Verdict)}
      />
    </div>
  );
}
