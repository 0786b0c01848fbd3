/** The conversations that are left out of the sidebar, and the way back for each. */

import { t } from "i18next";
import { Archive, ArchiveRestore } from "lucide-react";
import { Link } from "wouter";
import { usePages } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Space } from "@/api/types";
import { spacePath } from "@/ui/address";
import { Button } from "@/ui/Button";
import { Time } from "@/ui/format";
import { Page } from "@/ui/layout";
import { ShowMore } from "@/ui/ShowMore";
import { Callout, Empty, Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { SpaceMenu } from "./SpaceMenu";

const PAGE = 50;

export function Archived() {
  const spaces = usePages("space.list", { archived: true, limit: PAGE }, { staleTime: 0 });
  return (
    <Page title={t("archive.title")} hint={t("archive.hint")}>
      <Loaded query={spaces} empty={<Empty icon={Archive} title={t("archive.empty")} />}>
        {(items) => (
          <ul className="card rows" aria-label={t("archive.title")}>
            {items.map((space) => (
              <li key={space.id} className="row">
                <div className="grow">
                  <Link dir="auto" href={spacePath(space.id)}>
                    {space.title}
                  </Link>
                  <p className="muted small">
                    <Time at={space.created_at} />
                  </p>
                </div>
                <RestoreButton space={space} />
                <SpaceMenu space={space} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <ShowMore pages={spaces} />
    </Page>
  );
}

export function ArchivedNotice({ space }: { space: Space }) {
  return (
    <Callout>
      <div className="row wrap">
        <p className="grow">{t("archive.notice")}</p>
        <RestoreButton space={space} />
      </div>
    </Callout>
  );
}

function RestoreButton({ space }: { space: Space }) {
  const update = useAction("space.update");
  if (!useCan().write) return null;
  return (
    <Button
      icon={ArchiveRestore}
      busy={update.isPending}
      onClick={() => update.mutate({ space_id: space.id, archived: false })}
    >
      {t("archive.restore")}
    </Button>
  );
}
