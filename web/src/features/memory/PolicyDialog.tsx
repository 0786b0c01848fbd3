/** Corrects a policy. It never turns a check on, since that is a decision of its own. */

import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import type { Policy } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/fields";
import { nonBlankLines } from "@/ui/lines";
import { NewerVersion } from "@/ui/NewerVersion";
import { Callout } from "@/ui/states";
import { useUnsavedEdit } from "@/ui/unsavedEdit";
import { DomainField, ResumedEdit } from "./editParts";
import { PolicyView } from "./PolicyView";
import { useStored } from "./stored";

export function PolicyDialog({ opened, onClose }: { opened: Policy; onClose: () => void }) {
  const policy = useStored(opened).item;
  const { domain, rule } = policy;
  const stored = { domain, rule, paths: policy.paths.join("\n"), check: policy.check ?? "" };
  const edit = useUnsavedEdit(policy.id, stored, policy.version);
  const update = useWrite("memory_policy.update", { onSuccess: edit.markSaved });
  const { values, changes } = edit;
  const changesCheck = values.check.trim() !== stored.check || nonBlankLines(values.paths).join("\n") !== stored.paths;

  const save = async (version: number) => {
    if (!edit.isDirty) return;
    const paths = changes.paths === undefined ? undefined : nonBlankLines(changes.paths);
    await update.mutateAsync({ policy_id: policy.id, version, ...changes, paths });
    edit.discard();
  };

  return (
    <FormDialog
      keepsDraft={false}
      title={t("memory.editPolicy")}
      action={t("common.save")}
      dismissal={edit.isDirty ? t("edit.later") : undefined}
      change={update}
      fields={["domain", "rule", "paths", "check"]}
      onSubmit={() => save(edit.version)}
      onClose={onClose}
    >
      <ResumedEdit edit={edit} />
      <DomainField value={values.domain} onChange={(event) => edit.change({ domain: event.target.value })} />
      <TextArea
        required
        name="rule"
        rows={3}
        label={t("memory.rule")}
        value={values.rule}
        onChange={(event) => edit.change({ rule: event.target.value })}
      />
      <TextArea
        code
        name="paths"
        rows={2}
        label={t("policy.paths")}
        hint={t("policy.pathsHint")}
        value={values.paths}
        onChange={(event) => edit.change({ paths: event.target.value })}
      />
      <TextArea
        code
        name="check"
        rows={2}
        label={t("policy.check")}
        hint={t("policy.checkHint")}
        value={values.check}
        onChange={(event) => edit.change({ check: event.target.value })}
      />
      {policy.check_active && changesCheck && <Callout tone="warn">{t("policy.editStopsCheck")}</Callout>}
      {policy.requests.length > 0 && <Callout tone="warn">{t("policy.editWithdraws")}</Callout>}
      {edit.isOvertaken && (
        <NewerVersion
          version={policy.version}
          isSaving={update.isPending}
          onSaveOver={() => void save(policy.version).then(onClose, () => {})}
        >
          <PolicyView policy={policy} showsDomain />
        </NewerVersion>
      )}
    </FormDialog>
  );
}
