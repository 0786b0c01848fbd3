/** An amendment that waits: what it changes, what approving it would do to each step, and the decision. */

import { t } from "i18next";
import { FilePenLine, Pencil, Trash2 } from "lucide-react";
import { useEffect } from "react";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Amendment, Plan, Schemas } from "@/api/types";
import { ApproveButton } from "@/ui/ApproveButton";
import { Badge, type Tone } from "@/ui/Badge";
import { Button, IconButton } from "@/ui/Button";
import { Findings } from "@/ui/flow/Findings";
import { Time } from "@/ui/format";
import { checksSubject, PolicyChecks } from "@/ui/PolicyChecks";
import { Reviser } from "@/ui/Reviser";
import { spellOutProse } from "@/ui/spelling";
import { Callout, Empty, Loaded } from "@/ui/states";
import { stateOfNode, Status } from "@/ui/Status";
import { useAction } from "@/ui/Toast";
import { NodeChange } from "./NodeChanges";

const EFFECT_TONES: Record<Schemas["StepEffect"], Tone> = {
  runs: "accent",
  restarts: "warn",
  rechecks: "busy",
  goes_on: "neutral",
  removed: "bad",
};

interface Props {
  plan: Plan;
  /** The amendment that the person has opened or written. One that replaces it is shown only when they ask. */
  opened?: number;
  onOpen: (revision: number) => void;
  onEdit: (dialog: "step" | "remove", key: string) => void;
  onReject: (revision: number) => void;
  onApproved: () => void;
}

export function AmendmentView({ opened, onOpen, ...props }: Props) {
  const { amendment } = props.plan;
  const revision = amendment?.revision;
  const isFirstSight = opened === undefined;
  useEffect(() => {
    if (isFirstSight && revision !== undefined) onOpen(revision);
  }, [isFirstSight, revision, onOpen]);

  if (!amendment) {
    const hasTakenEffect = opened === props.plan.revision;
    const hint = isFirstSight
      ? undefined
      : t(hasTakenEffect ? "amendment.inEffect" : "amendment.noLongerWaits", { revision: opened });
    return <Empty icon={FilePenLine} title={t("amendment.none")} hint={hint} />;
  }
  if (!isFirstSight && opened < amendment.revision) {
    return (
      <div className="fill" role="alert">
        <Empty icon={FilePenLine} title={t("amendment.replaced", { opened, revision })}>
          <Button onClick={() => onOpen(amendment.revision)}>{t("amendment.showNew")}</Button>
        </Empty>
      </div>
    );
  }
  return <Waiting amendment={amendment} {...props} />;
}

function Waiting({
  plan,
  amendment,
  onEdit,
  onReject,
  onApproved,
}: Omit<Props, "opened" | "onOpen"> & { amendment: Amendment }) {
  const can = useCan();
  const approve = useAction("plan.approve", { onSuccess: onApproved });
  const { revision, changes, violations } = amendment;
  const amended = useRead("plan.get", { plan_id: plan.id, revision });
  // A step that starts or ends changes what approving does to it, and then the button has to settle again.
  const subject = JSON.stringify([revision, changes.map((it) => it.effect), checksSubject(amended.data)]);

  return (
    <section className="scroll studio-sheet stack" aria-label={t("amendment.title")}>
      <div>
        <h2>{t("amendment.heading", { revision })}</h2>
        <p className="dotted">
          <Reviser userId={amendment.revised_by} />
          <Time at={amendment.revised_at} />
        </p>
      </div>
      {amendment.reason && (
        <p className="verbatim" dir="auto">
          {spellOutProse(amendment.reason)}
        </p>
      )}
      <Findings violations={violations} warnings={amendment.warnings} />
      <Loaded query={amended}>
        {(amendedPlan) => (
          <>
            {changes.map(({ key, change, effect }) => {
              const before = plan.nodes.find((it) => it.key === key);
              const buttons = can.write && change !== "removed" && (
                <>
                  <IconButton icon={Pencil} label={t("studio.editStep")} onClick={() => onEdit("step", key)} />
                  <IconButton icon={Trash2} label={t("studio.removeStep")} onClick={() => onEdit("remove", key)} />
                </>
              );
              return (
                change !== "unchanged" && (
                  <NodeChange
                    key={key}
                    kind={change}
                    before={before}
                    after={amendedPlan.nodes.find((it) => it.key === key)}
                    buttons={buttons}
                  >
                    <p className="row wrap">
                      {before && <Status state={stateOfNode(before)} />}
                      {!violations.some((it) => it.keys.includes(key)) && (
                        <>
                          <Badge tone={EFFECT_TONES[effect]}>{t(`effect.${effect}`)}</Badge>
                          <span className="muted">{t(`effectHint.${effect}`)}</span>
                        </>
                      )}
                    </p>
                  </NodeChange>
                )
              );
            })}
            <PolicyChecks plan={amendedPlan} />
            {violations.length > 0 && <Callout tone="warn">{t("amendment.cannotApprove")}</Callout>}
            {can.decide ? (
              <div className="actions">
                <Button onClick={() => onReject(revision)}>{t("request.reject")}</Button>
                <ApproveButton
                  subject={subject}
                  disabled={violations.length > 0}
                  busy={approve.isPending}
                  onClick={() => approve.mutate({ plan_id: plan.id, revision })}
                >
                  {t("amendment.approve")}
                </ApproveButton>
              </div>
            ) : (
              <p className="muted">{t("request.cannotDecide")}</p>
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}
