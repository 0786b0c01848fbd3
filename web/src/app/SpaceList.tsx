/** The sidebar's conversations, by newest activity. */

import { t } from "i18next";
import { MessageSquare } from "lucide-react";
import { useEffect, useRef } from "react";
import { useRoute } from "wouter";
import { usePages } from "@/api/hooks";
import { useWaiting } from "@/api/inbox";
import { MODE_ICONS } from "@/features/conversation/ModeMenu";
import { spacePath } from "@/ui/address";
import { ShortDate } from "@/ui/format";
import { ShowMore } from "@/ui/ShowMore";
import { Loaded } from "@/ui/states";
import { NavLink } from "./NavLink";

const PAGE = 50;
/** No event announces that someone else has made an empty space, or deleted one. */
const POLL_MS = 20_000;

export function SpaceList() {
  const spaces = usePages("space.list", { sort: "updated", limit: PAGE }, { refetchInterval: POLL_MS });
  const waiting = new Set(useWaiting().data?.map((it) => it.space_id));
  const list = useRef<HTMLDivElement>(null);
  const openId = useRoute("/spaces/:spaceId/*?")[1]?.spaceId;
  const isListed = spaces.data?.some((it) => it.id === openId);
  useEffect(() => {
    if (isListed) list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [openId, isListed]);

  return (
    <div ref={list} className="scroll space-list">
      <Loaded query={spaces} empty={<p className="nav-link muted">{t("shell.noConversations")}</p>}>
        {(items) =>
          items.map(({ id, title, mode, updated_at }) => (
            <NavLink
              key={id}
              href={spacePath(id)}
              icon={mode === "agent" ? MessageSquare : MODE_ICONS[mode]}
              label={title}
            >
              {waiting.has(id) && <span className="attention" role="img" aria-label={t("home.waiting")} />}
              {/* The link's name is the title alone, which does not change under someone who is finding it. */}
              <span className="muted" aria-hidden>
                <ShortDate at={updated_at} />
              </span>
            </NavLink>
          ))
        }
      </Loaded>
      <ShowMore pages={spaces} />
    </div>
  );
}
