/** An agent's private notes. What is typed outlasts another tab, a reload and the agent's own writing. */

import { t } from "i18next";
import { useRead, useWrite } from "@/api/hooks";
import { MEMORY_POLL_MS } from "@/api/memory";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/Button";
import { TextArea } from "@/ui/fields";
import { Form } from "@/ui/Form";
import { NewerVersion } from "@/ui/NewerVersion";
import { Loaded } from "@/ui/states";
import { useUnsavedEdit } from "@/ui/unsavedEdit";
import { SaveBar } from "./SaveBar";

export function AgentNotes({ agentId }: { agentId: string }) {
  const notes = useRead("agent_notes.get", { agent_id: agentId }, { refetchInterval: MEMORY_POLL_MS });
  return <Loaded query={notes}>{(stored) => <NotesForm agentId={agentId} stored={stored} />}</Loaded>;
}

function NotesForm({ agentId, stored }: { agentId: string; stored: Schemas["Notes"] }) {
  const canWrite = useCan().write;
  const edit = useUnsavedEdit(agentId, { content: stored.content }, stored.version);
  const set = useWrite("agent_notes.set", { onSuccess: edit.markSaved });
  const save = (version: number) =>
    void set.mutateAsync({ agent_id: agentId, version, ...edit.values }).then(edit.discard, () => {});
  const discard = () => {
    edit.discard();
    set.reset();
  };

  return (
    <Form keepsDraft={false} onSubmit={() => save(edit.version)}>
      <TextArea
        rows={edit.isOvertaken ? 8 : 14}
        label={t("agents.notes")}
        hint={t("agents.notesHint")}
        placeholder={t("agents.noNotes")}
        readOnly={!canWrite || set.isPending}
        value={edit.values.content}
        onChange={(event) => edit.change({ content: event.target.value })}
      />
      {edit.isOvertaken && (
        <NewerVersion version={stored.version} isSaving={set.isPending} onSaveOver={() => save(stored.version)}>
          <p className="verbatim" dir="auto">
            {stored.content || t("agents.noNotes")}
          </p>
        </NewerVersion>
      )}
      {canWrite && (
        <SaveBar change={set} isDirty={edit.isDirty}>
          {edit.isDirty && (
            <>
              <Button onClick={discard}>{t("common.discard")}</Button>
              <span className="muted">{t("edit.unsaved")}</span>
            </>
          )}
        </SaveBar>
      )}
    </Form>
  );
}
