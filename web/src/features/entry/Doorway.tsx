import type { ReactNode } from "react";
import { useStore } from "@/api/store";
import { LANGUAGE_NAMES, LANGUAGES } from "@/i18n";
import { Button } from "@/ui/Button";
import { PageHeading } from "@/ui/layout";
import { chooseLanguage, language } from "@/ui/preferences";
import { showError, Toast } from "@/ui/Toast";
import "./entry.css";

/** The frame of the pages that come before any workspace. */
export function Doorway({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  const current = useStore(language);
  return (
    <main className="doorway">
      <div className="card stack">
        <img src="/icon.svg" alt="" width={36} height={36} />
        <PageHeading title={title} hint={hint} />
        <Toast />
        {children}
      </div>
      {LANGUAGES.filter((it) => it !== current).map((it) => (
        <Button key={it} variant="quiet" lang={it} onClick={() => void chooseLanguage(it).catch(showError)}>
          {LANGUAGE_NAMES[it]}
        </Button>
      ))}
    </main>
  );
}
