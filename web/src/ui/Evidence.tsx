/** What the runner has found out about a step's tests, with no model. It informs, and never blocks. */

import { t } from "i18next";
import {
  CircleDashed,
  CircleHelp,
  CircleMinus,
  FlaskConical,
  FlaskConicalOff,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import { useRead } from "@/api/hooks";
import type { Evidence } from "@/api/types";
import { Badge, type Tone } from "./Badge";
import { CodeBlock } from "./Code";
import { Fold } from "./Fold";
import { Remark } from "./Remark";
import { spellOut } from "./spelling";
import { Loaded } from "./states";

type Verdict = NonNullable<Evidence["proof"]> | "gathering" | "unknown";

const LOOKS: Record<Verdict, [Tone, LucideIcon]> = {
  fails_without_change: ["good", FlaskConical],
  passes_without_change: ["warn", FlaskConicalOff],
  no_new_tests: ["neutral", CircleMinus],
  no_check: ["neutral", CircleMinus],
  gathering: ["neutral", CircleDashed],
  unknown: ["neutral", CircleHelp],
};

/** The lists of files that deserve a reviewer's look, the gravest first. */
const CONCERNS = ["deleted_tests", "changed_tests", "outside_paths"] as const;

export const isGathering = (evidence?: Evidence | null) => !evidence?.proof && !evidence?.problem;

function verdictOf(evidence: Evidence): Verdict {
  if (isGathering(evidence)) return "gathering";
  // A later release may add a kind of proof.
  return evidence.proof && Object.hasOwn(LOOKS, evidence.proof) ? evidence.proof : "unknown";
}

const concernsOf = (evidence: Evidence) =>
  CONCERNS.map((name) => ({ name, paths: evidence[name] ?? [] })).filter(({ paths }) => paths.length > 0);

function ProofBadge({ evidence }: { evidence: Evidence }) {
  const verdict = verdictOf(evidence);
  const [tone, icon] = LOOKS[verdict];
  return (
    <Badge tone={tone} icon={icon}>
      {t(`proof.${verdict}`)}
    </Badge>
  );
}

/** The verdict and each concern. Where there is room for one line only, the concerns are one count of files. */
export function EvidenceBadges({ evidence, brief }: { evidence: Evidence; brief?: boolean }) {
  const concerns = concernsOf(evidence);
  const labels = concerns.map(({ name, paths }) => t(`evidence.${name}`, { count: paths.length }));
  return (
    <>
      <ProofBadge evidence={evidence} />
      {brief && labels.length > 0 && (
        <span className="row" title={labels.join("\n")}>
          <Badge tone="warn" icon={TriangleAlert}>
            <span aria-hidden>{new Set(concerns.flatMap((it) => it.paths)).size}</span>
            <span className="visually-hidden">{labels.join(", ")}</span>
          </Badge>
        </span>
      )}
      {!brief &&
        labels.map((label) => (
          <Badge key={label} tone="warn" icon={TriangleAlert}>
            {label}
          </Badge>
        ))}
    </>
  );
}

export function EvidenceDetails({ evidence }: { evidence: Evidence }) {
  const verdict = verdictOf(evidence);
  const [tone, Icon] = LOOKS[verdict];
  const { new_tests: newTests = [], run_id: runId } = evidence;
  return (
    <div className="stack tight">
      <div className="callout" data-tone={tone}>
        <Icon />
        <div className="grow">
          <strong>{t(`proof.${verdict}`)}</strong>
          <p>{t(`proofHint.${verdict}`)}</p>
          <Remark className="muted" text={evidence.problem} />
        </div>
      </div>
      {concernsOf(evidence).map(({ name, paths }) => (
        <div key={name} className="callout" data-tone="warn">
          <TriangleAlert />
          <div className="grow">
            <strong>{t(`evidence.${name}`, { count: paths.length })}</strong>
            <Paths paths={paths} />
          </div>
        </div>
      ))}
      {evidence.is_cut && <p className="muted">{t("evidence.cut")}</p>}
      {newTests.length > 0 && (
        <Fold summary={t("evidence.new_tests", { count: newTests.length })}>
          <Paths paths={newTests} />
        </Fold>
      )}
      {verdict === "fails_without_change" && runId && (
        <Fold summary={t("evidence.output")}>
          <CheckOutput runId={runId} />
        </Fold>
      )}
    </div>
  );
}

function Paths({ paths }: { paths: string[] }) {
  return (
    <ul className="paths">
      {paths.map((path) => (
        <li key={path}>
          <code>{spellOut(path)}</code>
        </li>
      ))}
    </ul>
  );
}

function CheckOutput({ runId }: { runId: string }) {
  return (
    <Loaded query={useRead("run.get", { run_id: runId })}>
      {({ summary }) =>
        summary ? <CodeBlock>{summary}</CodeBlock> : <p className="muted">{t("evidence.noOutput")}</p>
      }
    </Loaded>
  );
}
