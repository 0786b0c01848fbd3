import { Tabs as Base } from "@base-ui/react/tabs";
import type { ReactNode } from "react";
import { Badge } from "./Badge";
import type { Option } from "./fields";
import { formatCount } from "./format";

interface Props<Value extends string> {
  label: string;
  value: Value;
  /** A tab's `notice` tells of something in it that needs a person. */
  tabs: (Option<Value> & { count?: number; notice?: string })[];
  onChange: (value: Value) => void;
  /** What stands in the bar before the tabs, and after them. */
  before?: ReactNode;
  after?: ReactNode;
  /** The content of the chosen tab. */
  children: ReactNode;
}

export function Tabs<Value extends string>({ label, value, tabs, onChange, before, after, children }: Props<Value>) {
  return (
    <Base.Root className="fill" value={value} onValueChange={(next) => onChange(next as Value)}>
      <div className="tab-bar">
        {before}
        <Base.List className="tab-list" aria-label={label}>
          {tabs.map((tab) => (
            <Base.Tab key={tab.value} className="tab" value={tab.value}>
              {tab.label} {tab.count !== undefined && <Badge>{formatCount(tab.count)}</Badge>}{" "}
              {tab.notice && <Badge tone="warn">{tab.notice}</Badge>}
            </Base.Tab>
          ))}
        </Base.List>
        <span className="grow" />
        {after}
      </div>
      <Base.Panel key={value} className="fill" value={value} tabIndex={-1}>
        {children}
      </Base.Panel>
    </Base.Root>
  );
}
