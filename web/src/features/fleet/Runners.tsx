import { t } from "i18next";
import { ServerOff } from "lucide-react";
import { useList } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Time } from "@/ui/format";
import { Section } from "@/ui/layout";
import { Remark } from "@/ui/Remark";
import { Callout, Empty, Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { LIVE } from "./live";

type Runner = Schemas["Runner"];

const TONES = { active: "good", cordoned: "warn", drained: "warn" } as const;

export function Runners() {
  const empty = <Empty icon={ServerOff} title={t("fleet.noRunners")} />;
  return (
    <Section title={t("fleet.runners")} hint={t("fleet.runnersHint")}>
      <Loaded query={useList("runner.list", {}, LIVE)} empty={empty}>
        {(runners) => (
          <ul className="card rows">
            {runners.map((runner) => (
              <RunnerRow key={runner.name} runner={runner} />
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}

function RunnerRow({ runner }: { runner: Runner }) {
  const { name, pool, version, sandbox, slots, state, problem, is_silent, run_ids, seen_at } = runner;
  return (
    <li className="stack tight">
      <div className="row wrap">
        <div className="row wrap fleet-text">
          <code>{name}</code>
          {is_silent && <Badge tone="bad">{t("fleet.silent")}</Badge>}
          {(!is_silent || state !== "active") && <Badge tone={TONES[state]}>{t(`fleet.states.${state}`)}</Badge>}
        </div>
        {state === "active" && <Order order="cordon" name={name} />}
        {state !== "active" && <Order order="uncordon" name={name} />}
        {state !== "drained" && <Order order="drain" name={name} />}
      </div>
      <p className="dotted">
        <span>
          {t("fleet.pool")} <code>{pool}</code>
        </span>
        <span>
          {t("fleet.version")} <code>{version}</code>
        </span>
        <span title={sandbox.detail ?? undefined}>
          {t("fleet.sandbox")}{" "}
          {sandbox.form ? t(`diagnostics.forms.${sandbox.form}`) : t(`diagnostics.sandboxes.${sandbox.state}`)}
        </span>
        <span>{t("fleet.slots", { held: run_ids.length, slots })}</span>
      </p>
      {is_silent && (
        <Callout tone="bad">
          {t("fleet.silentHint")} <Time at={seen_at} />
        </Callout>
      )}
      {problem && (
        <Callout tone="warn">
          <Remark text={problem} />
        </Callout>
      )}
    </li>
  );
}

function Order({ order, name }: { order: "cordon" | "drain" | "uncordon"; name: string }) {
  const action = useAction(`runner.${order}`);
  return (
    <Button busy={action.isPending} onClick={() => action.mutate({ name })}>
      {t(`fleet.${order}`)}
    </Button>
  );
}
