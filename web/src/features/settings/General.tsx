/** A workspace's name, and its deletion. */

import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useWrite } from "@/api/hooks";
import { useCan, useWorkspace } from "@/api/session";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import { Form, type Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { Page, Section } from "@/ui/layout";
import { SaveBar } from "./SaveBar";

export function General() {
  const canDelete = useCan().runServer;
  const [isDeleting, setDeleting] = useState(false);
  return (
    <Page title={t("settings.general")} hint={t("general.hint")}>
      <NameForm />
      <Section title={t("general.deletion")} hint={t(canDelete ? "general.deleteHint" : "general.needsServerAdmin")}>
        {canDelete && (
          <div>
            <Button icon={Trash2} onClick={() => setDeleting(true)}>
              {t("general.delete")}
            </Button>
          </div>
        )}
      </Section>
      {isDeleting && <DeleteDialog onClose={() => setDeleting(false)} />}
    </Page>
  );
}

function NameForm() {
  const isAdmin = useCan().configure;
  const { name } = useWorkspace();
  const update = useWrite("workspace.update");
  const [typed, setTyped] = useState<string>();
  const submit = (values: Values) =>
    update.mutateAsync({ name: values.text("name") }, { onSuccess: () => setTyped(undefined) });
  return (
    <Form className="card padded stack" onSubmit={submit}>
      <TextField
        required
        name="name"
        label={t("common.name")}
        hint={t("general.nameHint")}
        disabled={!isAdmin}
        value={typed ?? name}
        onChange={({ target }) => setTyped(target.value)}
      />
      {isAdmin && <SaveBar change={update} isDirty={typed !== undefined} />}
    </Form>
  );
}

function DeleteDialog({ onClose }: { onClose: () => void }) {
  const { id, name } = useWorkspace();
  const [, navigate] = useLocation();
  const [typed, setTyped] = useState("");
  const remove = useWrite("workspace.delete");
  const submit = async () => {
    await remove.mutateAsync({ workspace_id: id });
    navigate("~/", { replace: true });
  };
  return (
    <FormDialog
      keepsDraft={false}
      danger
      title={t("common.deleteTitle", { name: isolate(name) })}
      action={t("common.delete")}
      disabled={typed.trim() !== name.trim()}
      change={remove}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{t("general.deleteHint")}</p>
      <TextField label={t("general.confirm")} value={typed} onChange={({ target }) => setTyped(target.value)} />
    </FormDialog>
  );
}
