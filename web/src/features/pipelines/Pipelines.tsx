/** The workspace's pipelines, and their latest runs. */

import { t } from "i18next";
import { Play, Plus, TriangleAlert, Workflow } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useList } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Pipeline } from "@/api/types";
import { pipelinePath } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Time } from "@/ui/format";
import { Page, Section, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { StartDialog } from "./dialogs";
import { Runs } from "./Runs";
import { useHasUnsaved } from "./unsaved";

export function Pipelines() {
  const canWrite = useCan().write;
  const hasUnsaved = useHasUnsaved();
  const columns = [t("common.name"), t("pipelines.nodes"), t("pipelines.versionColumn"), t("pipelines.savedAt"), ""];
  const empty = <Empty icon={Workflow} title={t("pipelines.empty")} hint={t("pipelines.emptyHint")} />;
  const create = canWrite && (
    <Link className="button" href={pipelinePath("new")}>
      <Plus />
      {t("pipelines.create")}
      {hasUnsaved() && <Badge tone="warn">{t("pipelines.unsaved")}</Badge>}
    </Link>
  );

  return (
    <Page title={t("pipelines.title")} hint={t("pipelines.hint")} action={create}>
      <Loaded query={useList("pipeline.list", {})} empty={empty}>
        {(pipelines) => (
          <Table label={t("pipelines.title")} columns={columns}>
            {pipelines.map((it) => (
              <PipelineRow key={it.id} pipeline={it} hasUnsaved={hasUnsaved(it.id)} />
            ))}
          </Table>
        )}
      </Loaded>
      <Section title={t("pipelines.recentRuns")}>
        <Runs />
      </Section>
    </Page>
  );
}

function PipelineRow({ pipeline, hasUnsaved }: { pipeline: Pipeline; hasUnsaved: boolean }) {
  const canWrite = useCan().write;
  const [isStarting, setStarting] = useState(false);
  return (
    <tr>
      <th scope="row">
        <div className="row wrap">
          <Link href={pipelinePath(pipeline.id)} dir="auto">
            {pipeline.name}
          </Link>
          {hasUnsaved && <Badge tone="warn">{t("pipelines.unsaved")}</Badge>}
          {pipeline.warnings.length > 0 && (
            <Badge tone="warn" icon={TriangleAlert}>
              {t("pipelines.warning")}
            </Badge>
          )}
        </div>
      </th>
      <td>{pipeline.nodes.length}</td>
      <td>{pipeline.version}</td>
      <td>
        <Time at={pipeline.saved_at} />
      </td>
      <td>
        {canWrite && (
          <Button icon={Play} onClick={() => setStarting(true)}>
            {t("pipelines.run")}
          </Button>
        )}
        {isStarting && <StartDialog pipeline={pipeline} onClose={() => setStarting(false)} />}
      </td>
    </tr>
  );
}
