import { t } from "i18next";
import { FolderGit2, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useList, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Repo } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { isolate } from "@/ui/format";
import { Page, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { NewRepoDialog } from "./NewRepoDialog";
import { RepoDialog } from "./RepoDialog";
import "./settings.css";

export function Repositories() {
  const columns = [t("common.name"), t("repos.url"), t("repos.baseBranch"), t("repos.setup"), t("repos.pool"), ""];
  const empty = <Empty icon={FolderGit2} title={t("repos.empty")} hint={t("home.stepHint.repo")} />;
  return (
    <Page
      title={t("settings.repositories")}
      hint={t("repos.hint")}
      action={<AddButton label={t("repos.add")} dialog={NewRepoDialog} />}
    >
      <Loaded query={useList("repo.list", {})} empty={empty}>
        {(repos) => (
          <Table label={t("settings.repositories")} columns={columns}>
            {repos.map((repo) => (
              <RepoRow key={repo.id} repo={repo} />
            ))}
          </Table>
        )}
      </Loaded>
    </Page>
  );
}

function RepoRow({ repo }: { repo: Repo }) {
  const isAdmin = useCan().configure;
  const [open, setOpen] = useState<"edit" | "remove">();
  const close = () => setOpen(undefined);
  return (
    <tr>
      <th scope="row">{repo.name}</th>
      <td className="wide-cell">
        <code>{repo.url}</code>
      </td>
      <td>{repo.base_branch ? <code>{repo.base_branch}</code> : t("common.default")}</td>
      <td>{repo.setup ? <code>{repo.setup}</code> : t("common.none")}</td>
      <td>{repo.pool ? <code>{repo.pool}</code> : t("common.default")}</td>
      <td>
        {isAdmin && (
          <div className="row row-controls">
            <IconButton icon={Pencil} label={t("repos.edit")} onClick={() => setOpen("edit")} />
            <IconButton icon={Trash2} label={t("repos.remove")} onClick={() => setOpen("remove")} />
          </div>
        )}
        {open === "edit" && <RepoDialog repo={repo} onClose={close} />}
        {open === "remove" && <RemoveDialog repo={repo} onClose={close} />}
      </td>
    </tr>
  );
}

function RemoveDialog({ repo, onClose }: { repo: Repo; onClose: () => void }) {
  const remove = useWrite("repo.remove");
  return (
    <FormDialog
      danger
      title={t("common.removeTitle", { name: isolate(repo.name) })}
      action={t("common.remove")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ repo_id: repo.id })}
      onClose={onClose}
    >
      <p>{t("repos.removeHint")}</p>
    </FormDialog>
  );
}
