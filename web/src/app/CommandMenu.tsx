/** Goes to any page, conversation or workspace from the keyboard. */

import { t } from "i18next";
import { Archive, Inbox, LayoutGrid, type LucideIcon, MessageSquare, SquarePen, Workflow } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useState } from "react";
import { useLocation } from "wouter";
import { useList } from "@/api/hooks";
import type { Workspace } from "@/api/types";
import { spacePath, workspacePath } from "@/ui/address";
import { Dialog } from "@/ui/Dialog";
import { isComposing } from "@/ui/Form";
import { useSettingsGroups } from "./settingsMap";

const MAX_MATCHES = 12;

interface Place {
  href: string;
  label: string;
  icon: LucideIcon;
  group?: string;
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

function usePlaces(workspaces: Workspace[]): Place[] {
  const spaces = useList("space.list", {}).data ?? [];
  const settings = useSettingsGroups().flatMap(({ pages }) => pages);
  return [
    { href: "/", label: t("shell.newConversation"), icon: SquarePen },
    { href: "/inbox", label: t("inbox.title"), icon: Inbox },
    { href: "/pipelines", label: t("pipelines.title"), icon: Workflow },
    { href: "/archived", label: t("archive.title"), icon: Archive },
    ...spaces.map(({ id, title }) => ({ href: spacePath(id), label: title, icon: MessageSquare })),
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

export function CommandMenu({ workspaces, onClose }: { workspaces: Workspace[]; onClose: () => void }) {
  const [, navigate] = useLocation();
  const [{ text, active }, setState] = useState({ text: "", active: 0 });
  const id = useId();
  const matches = usePlaces(workspaces)
    .filter(({ label, group = "" }) => `${group} ${label}`.toLowerCase().includes(text.trim().toLowerCase()))
    .slice(0, MAX_MATCHES);

  const go = (place?: Place) => {
    if (!place) return;
    onClose();
    navigate(place.href);
  };
  const move = (by: number) => setState({ text, active: (active + by + matches.length) % matches.length || 0 });

  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) return;
    if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else if (event.key === "Enter") go(matches[active]);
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
          </div>
        ))}
      </div>
      {matches.length === 0 && <p className="muted">{t("common.noMatch")}</p>}
    </Dialog>
  );
}
