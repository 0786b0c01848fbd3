/** Goes to any page, conversation or workspace from the keyboard. */

import { t } from "i18next";
import { Archive, Inbox, LayoutGrid, type LucideIcon, MessageSquare, SquarePen, Workflow } from "lucide-react";
import { type KeyboardEvent, useEffect, useEffectEvent, useId, useState } from "react";
import { useLocation } from "wouter";
import { usePages } from "@/api/hooks";
import type { Workspace } from "@/api/types";
import { spacePath, workspacePath } from "@/ui/address";
import { Dialog } from "@/ui/Dialog";
import { isComposing } from "@/ui/Form";
import { ShortDate } from "@/ui/format";
import { ShowMore } from "@/ui/ShowMore";
import { Failure } from "@/ui/states";
import { useSettled } from "@/ui/typing";
import { useSettingsGroups } from "./settingsMap";

const MAX_MATCHES = 12;
/** How many of the pages are offered before anything is typed. */
const MAIN_PAGES = 4;

interface Place {
  href: string;
  label: string;
  icon: LucideIcon;
  group?: string;
  /** When a conversation last changed. */
  at?: string;
}

export function useCommandKey(setOpen: (isOpen: boolean) => void) {
  useEffect(() => {
    const onKeyDown = (event: globalThis.KeyboardEvent) => {
      // On an Urdu layout that key gives another letter, so its place counts too.
      const isK = event.key === "k" || (event.code === "KeyK" && !/^[a-z]$/i.test(event.key));
      if (!isK || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      setOpen(true);
    };
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [setOpen]);
}

/** The server searches the conversations, since there may be very many. */
function useFoundSpaces(text: string) {
  const query = useSettled(text);
  const body = { query: query || undefined, sort: "updated", limit: MAX_MATCHES } as const;
  const found = usePages("space.list", body, { keepPrevious: true, staleTime: 0 });
  const places = (found.data ?? []).map(({ id, title, updated_at }): Place => ({
    href: spacePath(id),
    label: title,
    icon: MessageSquare,
    at: updated_at,
  }));
  return { places, pages: found, isSearching: query !== text || found.isPlaceholderData || found.isPending };
}

function usePlaces(workspaces: Workspace[]): Place[] {
  const settings = useSettingsGroups().flatMap(({ pages }) => pages);
  return [
    { href: "/", label: t("shell.newConversation"), icon: SquarePen },
    { href: "/inbox", label: t("inbox.title"), icon: Inbox },
    { href: "/pipelines", label: t("pipelines.title"), icon: Workflow },
    { href: "/archived", label: t("archive.title"), icon: Archive },
    ...settings.map(({ name, icon }) => ({
      href: `/settings/${name}`,
      label: t(`settings.${name}`),
      icon,
      group: t("settings.title"),
    })),
    ...workspaces.map(({ id, name }) => ({
      href: workspacePath(id),
      label: name,
      icon: LayoutGrid,
      group: t("shell.workspaces"),
    })),
  ];
}

interface State {
  text: string;
  active: number;
  /** Enter was pressed before the conversations that match had arrived. */
  isEntered?: boolean;
}

export function CommandMenu({ workspaces, onClose }: { workspaces: Workspace[]; onClose: () => void }) {
  const [, navigate] = useLocation();
  const [{ text, active, isEntered }, setState] = useState<State>({ text: "", active: 0 });
  const id = useId();
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const pages = usePlaces(workspaces).filter(({ label, group = "" }) =>
    words.every((word) => `${group} ${label}`.toLowerCase().includes(word)),
  );
  const spaces = useFoundSpaces(text.trim());
  // The pages come first, so that the one which is chosen does not move when the conversations arrive.
  const matches = [...pages.slice(0, words.length > 0 ? MAX_MATCHES : MAIN_PAGES), ...spaces.places];
  const isStale = spaces.isSearching && !pages.includes(matches[active]!);

  const go = (place?: Place) => {
    if (!place) return;
    onClose();
    navigate(place.href);
  };
  const goToActive = useEffectEvent(() => go(matches[active]));
  useEffect(() => {
    if (isEntered && !isStale) goToActive();
  }, [isEntered, isStale]);
  useEffect(() => void document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [id, active]);
  const move = (by: number) => setState({ text, active: (active + by + matches.length) % matches.length || 0 });

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else if (event.key === "Enter") setState({ text, active, isEntered: true });
    else return;
    event.preventDefault();
  };

  return (
    <Dialog title={t("shell.jump")} onClose={onClose}>
      <input
        className="input"
        dir="auto"
        role="combobox"
        aria-label={t("shell.jump")}
        aria-expanded={matches.length > 0}
        aria-controls={id}
        aria-activedescendant={matches[active] && `${id}-${active}`}
        placeholder={t("shell.jumpHint")}
        value={text}
        onChange={(event) => setState({ text: event.target.value, active: 0 })}
        onKeyDown={onKeyDown}
      />
      <div id={id} role="listbox" aria-label={t("shell.jump")} hidden={matches.length === 0}>
        {matches.map((place, index) => (
          <div
            key={place.href}
            id={`${id}-${index}`}
            className="menu-item"
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setState({ text, active: index })}
            onClick={() => go(place)}
          >
            <place.icon />
            <bdi className="truncate">{place.label}</bdi>
            <span className="muted small">{place.group}</span>
            <span className="grow" />
            {place.at && (
              <span className="muted small figure">
                <ShortDate at={place.at} />
              </span>
            )}
          </div>
        ))}
      </div>
      <Failure error={spaces.pages.error} />
      <ShowMore pages={spaces.pages} />
      {matches.length === 0 && !spaces.isSearching && <p className="muted">{t("common.noMatch")}</p>}
    </Dialog>
  );
}
