/** Markdown becomes React elements and never HTML, so a tag in it is shown as the text that it is. */

import { t } from "i18next";
import { memo, type ReactNode } from "react";
import Parsed, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import { Catch } from "./Catch";
import { CodeBlock } from "./Code";

const PLUGINS = [gfm];

function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href || !/^(https?|mailto):/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

/** A message's headings must not outrank the page's own. */
const Heading = ({ children }: { children?: ReactNode }) => <h3 dir="auto">{children}</h3>;

const COMPONENTS: Components = {
  a: Link,
  // Loading an image would tell its host whatever a model had put in the address.
  img: ({ src, alt }) => <Link href={src}>{t("common.image", { alt })}</Link>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  p: ({ children }) => <p dir="auto">{children}</p>,
  ul: ({ children }) => <ul dir="auto">{children}</ul>,
  ol: ({ children, start }) => (
    <ol dir="auto" start={start}>
      {children}
    </ol>
  ),
  // With a direction of its own, code at the start of a sentence does not decide the sentence's.
  code: ({ children }) => <code dir="ltr">{children}</code>,
  pre: ({ children }) => <CodeBlock>{children}</CodeBlock>,
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="prose">
      {/* Quotes or lists that are nested thousands deep overflow the parser's stack. */}
      <Catch
        fallback={() => (
          <p className="verbatim" dir="auto">
            {text}
          </p>
        )}
      >
        <Parsed remarkPlugins={PLUGINS} components={COMPONENTS}>
          {text}
        </Parsed>
      </Catch>
    </div>
  );
});
