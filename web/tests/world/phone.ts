import type { Page } from "@playwright/test";

/** What is wrong with the page on a narrow screen: what scrolls sideways, and which controls are out of reach. */
export const layoutFaults = (page: Page) =>
  page.evaluate(() => {
    const popup = [...document.querySelectorAll(".dialog, .menu")].at(-1);
    // A graph is dragged, and the pages of Settings are one strip.
    const shown = [...(popup?.parentElement ?? document).querySelectorAll<HTMLElement>("*")].filter(
      (it) => it.checkVisibility({ visibilityProperty: true }) && !it.closest(".react-flow, .settings-nav, .skip"),
    );
    const faults: string[] = [];
    for (const it of shown) {
      const mayScroll = it === document.documentElement || /auto|scroll/.test(getComputedStyle(it).overflowX);
      if (mayScroll && !it.matches("input, textarea") && it.scrollWidth > it.clientWidth) {
        faults.push(`${it.tagName}.${it.className} scrolls sideways`);
      }
    }
    for (const it of shown.filter((it) => it.matches(".button, .segments button, .tab, .input"))) {
      const isMain = it.matches(".primary, [type=submit]");
      if (isMain) it.scrollIntoView({ block: "center" });
      const { left, right, top, bottom } = it.getBoundingClientRect();
      const isCovered = isMain && !it.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
      if (left < 0 || right > innerWidth || isCovered) faults.push(`${it.ariaLabel ?? it.textContent} is out of reach`);
    }
    return faults;
  });
