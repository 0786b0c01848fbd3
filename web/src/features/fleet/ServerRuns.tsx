import { t } from "i18next";
import { Coffee } from "lucide-react";
import { Link } from "wouter";
import { useList, usePages } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { spacePath, useParam, workspacePath } from "@/ui/address";
import { optionsOf, Select } from "@/ui/fields";
import { Time } from "@/ui/format";
import { Section } from "@/ui/layout";
import { ShowMore } from "@/ui/ShowMore";
import { Empty, Loaded } from "@/ui/states";
import { Status } from "@/ui/Status";
import { WaitReason } from "@/ui/waits";
import { LIVE } from "./live";

const PAGE = 25;

export function ServerRuns() {
  const [runner, setRunner] = useParam("runner");
  const runs = usePages("server.runs", { runner, limit: PAGE }, LIVE);
  const workspaces = useList("workspace.list", {}).data;
  const names = useList("runner.list", {}).data?.map((it) => it.name) ?? [];
  return (
    <Section title={t("fleet.runs")} hint={t("fleet.runsHint")}>
      <div>
        <Select
          aria-label={t("wait.runner")}
          options={optionsOf([...new Set(["", ...names, runner ?? ""])], (it) => it || t("fleet.anyRunner"))}
          value={runner ?? ""}
          onChange={({ target }) => setRunner(target.value)}
        />
      </div>
      <Loaded query={runs} empty={<Empty icon={Coffee} title={t("fleet.noRuns")} />}>
        {(items) => (
          <ul className="card rows">
            {items.map((run) => (
              <RunRow key={run.id} run={run} workspace={workspaces?.find((it) => it.id === run.workspace_id)?.name} />
            ))}
          </ul>
        )}
      </Loaded>
      <ShowMore pages={runs} />
    </Section>
  );
}

function RunRow({ run, workspace }: { run: Schemas["ServerRun"]; workspace?: string }) {
  return (
    <li className="stack tight">
      <div className="row wrap">
        <Status state={run.status} />
        <Link className="fleet-text" href={workspacePath(run.workspace_id) + spacePath(run.space_id)}>
          <bdi>{workspace ?? run.workspace_id}</bdi>
        </Link>
      </div>
      {run.waiting && (
        <div>
          <WaitReason waiting={run.waiting} />
        </div>
      )}
      <p className="dotted">
        <span>
          <code>{run.kind}</code> <code>{run.id}</code>
        </span>
        <span>
          {t("fleet.pool")} <code>{run.pool}</code>
        </span>
        {run.runner && (
          <span>
            {t(run.status === "running" ? "wait.runner" : "fleet.lastRunner")} <code>{run.runner}</code>
          </span>
        )}
        {run.status === "running" && run.claimed_at && <Time at={run.claimed_at} />}
      </p>
    </li>
  );
}
