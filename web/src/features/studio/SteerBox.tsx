import { t } from "i18next";
import { CornerDownRight } from "lucide-react";
import { useWrite } from "@/api/hooks";
import { keep, readKept } from "@/api/tabStorage";
import { Button } from "@/ui/Button";
import { TextArea } from "@/ui/fields";
import { Form } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { useKept } from "@/ui/kept";
import { Callout, Failure } from "@/ui/states";

interface Props {
  planId: string;
  stepKey: string;
  title: string;
  /** The step's run, while it has one that has not ended. */
  runId?: string;
}

/** A message to the step that the inspector shows. If the step ends first, the text stays until it is cleared. */
export function SteerBox({ planId, stepKey, title, runId }: Props) {
  const draftName = `steer:${planId}:${stepKey}`;
  const [text, setText] = useKept(draftName);
  // More may have been typed while the message was on its way.
  const steer = useWrite("run.steer", {
    onSuccess: (_, sent) => keep(draftName, readKept(draftName).replace(sent.text, "")),
  });
  if (!runId && !text) return null;
  return (
    <Form keepsDraft={false} className="stack tight" onSubmit={() => runId && steer.mutate({ run_id: runId, text })}>
      <TextArea
        rows={2}
        label={t("steer.boxLabel")}
        placeholder={t("steer.placeholder")}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {runId ? (
        <Failure error={steer.error} />
      ) : (
        <Callout tone="warn">{t("steer.ended", { name: isolate(title) })}</Callout>
      )}
      <div className="actions">
        <Button type="submit" icon={CornerDownRight} disabled={!runId || !text.trim()} busy={steer.isPending}>
          {t("steer.send")}
        </Button>
      </div>
    </Form>
  );
}
