import { t } from "i18next";
import type { ReactNode } from "react";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Settings } from "@/api/types";
import { Callout, Loaded } from "@/ui/states";
import { Switch } from "@/ui/Switch";
import { useAction } from "@/ui/Toast";

/** Loads the workspace's settings, which everyone may read and only an admin may change. */
export function WithSettings({ children }: { children: (settings: Settings) => ReactNode }) {
  const isAdmin = useCan().configure;
  return (
    <>
      {!isAdmin && <Callout>{t("settings.readOnly")}</Callout>}
      <Loaded query={useRead("workspace.settings", {})}>{(settings) => children(settings as Settings)}</Loaded>
    </>
  );
}

/** A setting that takes effect as soon as it is switched. */
export function SettingSwitch({
  name,
  settings,
}: {
  name: "paused" | "strict_memory" | "require_second_person";
  settings: Settings;
}) {
  const configure = useAction("workspace.configure", { queue: "settings" });
  return (
    <div className="card padded">
      <Switch
        label={t(`settings.switch.${name}`)}
        checked={configure.isPending ? !!configure.variables[name] : settings[name]}
        disabled={!useCan().configure}
        onChange={(isOn) => configure.mutate({ [name]: isOn })}
      />
      <p className="muted">{t(`settings.switchHint.${name}`)}</p>
    </div>
  );
}
