/** The frames that pages are built from. */

import { type ReactNode, useEffect, useId } from "react";

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Naqsha`;
  }, [title]);
}

interface Props {
  title: string;
  hint?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function PageHeading({ title, hint, action }: Props) {
  useTitle(title);
  return (
    <header className="heading">
      <div className="grow">
        <h1>
          <bdi>{title}</bdi>
        </h1>
        {hint && <p className="muted">{hint}</p>}
      </div>
      {action}
    </header>
  );
}

export function Page({ children, ...heading }: Props) {
  return (
    <div className="scroll">
      <div className="page">
        <PageHeading {...heading} />
        {children}
      </div>
    </div>
  );
}

export function Section({ title, hint, action, children }: Props) {
  const id = useId();
  return (
    <section className="stack tight" aria-labelledby={id}>
      <div className="heading">
        <div className="grow">
          <h2 id={id}>
            <bdi>{title}</bdi>
          </h2>
          {hint && <p className="muted">{hint}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** One line of a `<dl className="details">`. */
export function Detail({ term, children }: { term: string; children: ReactNode }) {
  return (
    <>
      <dt>{term}</dt>
      <dd>{children}</dd>
    </>
  );
}

/** An empty name is the column of a row's buttons. On a phone each row is a block, whose cells carry these names. */
export function Table({ label, columns, children }: { label: string; columns: string[]; children: ReactNode }) {
  const names = Object.fromEntries(columns.map((name, index) => [`--column-${index + 1}`, JSON.stringify(name)]));
  return (
    <div className="card table-frame" style={names}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>{columns.map((name) => (name ? <th key={name}>{name}</th> : <td key="" />))}</tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
