import { t } from "i18next";
import { Link, useLocation } from "wouter";
import { useList, useWrite } from "@/api/hooks";
import { workspacePath } from "@/ui/address";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/fields";
import { Form } from "@/ui/Form";
import { Failure } from "@/ui/states";
import { Doorway } from "./Doorway";

export function NewWorkspace() {
  const [, navigate] = useLocation();
  const create = useWrite("workspace.create");
  const hasOthers = !!useList("workspace.list", {}).data?.length;
  const submit = async (name: string) => navigate(workspacePath((await create.mutateAsync({ name })).id));
  return (
    <Doorway title={t("entry.newWorkspace")} hint={t("entry.newWorkspaceHint")}>
      <Form onSubmit={(values) => submit(values.text("name"))}>
        <TextField required autoFocus name="name" label={t("common.name")} />
        <Failure error={create.error} />
        <Button type="submit" variant="primary" busy={create.isPending}>
          {t("entry.createWorkspace")}
        </Button>
      </Form>
      {hasOthers && <Link href="/">{t("entry.back")}</Link>}
    </Doorway>
  );
}
