/** The state of the server. */

import { t } from "i18next";
import { Download } from "lucide-react";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { Badge, Meter } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { formatCount, formatPercent } from "@/ui/format";
import { Detail, Page, Section } from "@/ui/layout";
import { Remark } from "@/ui/Remark";
import { Callout, Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";

const POLL_MS = 1_500;
const TONES = { off: "neutral", installing: "busy", ready: "good", failed: "bad" } as const;
const SANDBOX_TONES = { enforced: "good", external: "neutral", unavailable: "warn" } as const;
const FORM_TONES = { namespaces: "good", pod: "good", landlock: "warn" } as const;

export function Diagnostics() {
  const status = useRead("memory.status", {}, { refetchInterval: POLL_MS });
  return (
    <Page title={t("settings.diagnostics")} hint={t("diagnostics.hint")}>
      <Section title={t("diagnostics.semantic")} hint={t("diagnostics.semanticHint")}>
        <Loaded query={status}>{(status) => <SemanticSearch status={status} />}</Loaded>
      </Section>
      <Section title={t("diagnostics.runners")}>
        <Loaded query={useRead("server.diagnostics", {})}>{(server) => <Runners server={server} />}</Loaded>
      </Section>
      <Section title={t("diagnostics.privacy")}>
        <p className="card padded">{t("diagnostics.privacyHint")}</p>
      </Section>
    </Page>
  );
}

function Runners({ server: { default_model, models, sandbox } }: { server: Schemas["Diagnostics"] }) {
  return (
    <dl className="card padded details">
      <Detail term={t("diagnostics.defaultModel")}>
        {default_model ? <code>{default_model}</code> : t("common.none")}
      </Detail>
      <Detail term={t("diagnostics.models")}>
        {models.length > 0 ? <code>{models.join(", ")}</code> : t("common.none")}
      </Detail>
      <Detail term={t("diagnostics.sandbox")}>
        {sandbox ? <Sandbox report={sandbox} /> : <Badge tone="bad">{t("diagnostics.noRunner")}</Badge>}
      </Detail>
    </dl>
  );
}

function Sandbox({ report: { state, form, detail } }: { report: Schemas["SandboxReport"] }) {
  return (
    <div className="stack tight">
      <div className="row wrap">
        <Badge tone={SANDBOX_TONES[state]}>{t(`diagnostics.sandboxes.${state}`)}</Badge>
        {form && <Badge tone={FORM_TONES[form]}>{t(`diagnostics.forms.${form}`)}</Badge>}
      </div>
      {form && <Remark text={t(`diagnostics.formHints.${form}`)} />}
      <Remark className="muted" text={detail} />
    </div>
  );
}

function SemanticSearch({
  status: { state, model, progress, error, facts, pending },
}: {
  status: Schemas["MemoryStatus"];
}) {
  const install = useAction("memory.install");
  const canInstall = useCan().runServer && state === "failed";
  return (
    <div className="card padded stack">
      <div className="row">
        <span role="status">
          <Badge tone={TONES[state]}>{t(`diagnostics.state.${state}`)}</Badge>
        </span>
        <code>{model}</code>
        <span className="grow" />
        {canInstall && (
          <Button icon={Download} busy={install.isPending} onClick={() => install.mutate({})}>
            {t("diagnostics.install")}
          </Button>
        )}
      </div>
      {state === "off" && <Remark className="muted" text={t("diagnostics.offHint")} />}
      {error && (
        <Callout tone="bad">
          <Remark text={error} />
        </Callout>
      )}
      {state === "installing" && (
        <div className="stack tight">
          <Meter label={t("diagnostics.installing")} share={progress ?? 0} tone="busy" />
          <p className="muted figure">{formatPercent(progress ?? 0)}</p>
        </div>
      )}
      {state === "ready" && facts > 0 && (
        <div className="stack tight">
          <Meter label={t("diagnostics.indexing")} share={1 - pending / facts} tone="good" />
          <p className="muted">
            {t("diagnostics.indexed", { done: formatCount(facts - pending), total: formatCount(facts) })}
          </p>
        </div>
      )}
    </div>
  );
}
