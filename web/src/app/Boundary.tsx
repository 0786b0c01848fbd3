import { t } from "i18next";
import { Compass } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { Link } from "wouter";
import { Catch } from "@/ui/Catch";
import { Empty, Failed, Loading } from "@/ui/states";

/** Waits for a view's script. A view that fails, as when an upgrade has replaced its script, offers a reload. */
export function Boundary({ children }: { children: ReactNode }) {
  return (
    <Catch fallback={(error) => <Failed error={error} onRetry={() => location.reload()} />}>
      <Suspense fallback={<Loading />}>{children}</Suspense>
    </Catch>
  );
}

export function NotFound() {
  return (
    <Empty icon={Compass} title={t("shell.notFound")} hint={t("shell.notFoundHint")}>
      <Link className="button" href="~/">
        {t("shell.goHome")}
      </Link>
    </Empty>
  );
}
