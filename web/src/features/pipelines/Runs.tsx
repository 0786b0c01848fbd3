import { t } from "i18next";
import { Link } from "wouter";
import { usePages } from "@/api/hooks";
import { pipelineRunPath } from "@/ui/address";
import { Time } from "@/ui/format";
import { Table } from "@/ui/layout";
import { PrincipalName } from "@/ui/PrincipalName";
import { ShowMore } from "@/ui/ShowMore";
import { Loaded } from "@/ui/states";
import { Status } from "@/ui/Status";

const PAGE = 20;
/** Only a single run has a stream. */
export const RUNS_POLL_MS = 5_000;

/** The runs of every pipeline, newest first. */
export function Runs() {
  const runs = usePages("pipeline_run.list", { limit: PAGE }, { refetchInterval: RUNS_POLL_MS, staleTime: 0 });
  const columns = [
    t("pipelineRun.pipeline"),
    t("studio.state"),
    t("pipelines.nodes"),
    t("pipelineRun.startedBy"),
    t("panel.started"),
  ];
  return (
    <>
      <Loaded query={runs} empty={<p className="muted">{t("pipelines.noRuns")}</p>}>
        {(runs) => (
          <Table label={t("pipelines.recentRuns")} columns={columns}>
            {runs.map(({ id, name, status, progress, started_by, triggered_by, started_at }) => (
              <tr key={id}>
                <th scope="row">
                  <Link href={pipelineRunPath(id)} dir="auto">
                    {name}
                  </Link>
                </th>
                <td>
                  <Status state={status} />
                </td>
                <td>{progress.total}</td>
                <td>
                  <PrincipalName principal={triggered_by ?? { kind: "person", user_id: started_by }} />
                </td>
                <td>
                  <Time at={started_at} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
      <ShowMore pages={runs} />
    </>
  );
}
