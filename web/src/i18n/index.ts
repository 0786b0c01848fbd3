/** The app's languages. English is in the first load, and Urdu is fetched when it is chosen. */

import i18next from "i18next";
import { en } from "./en";

export const LANGUAGES = ["en", "ur"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Each in its own script, so that it can be found by someone who cannot read the other. */
export const LANGUAGE_NAMES: Record<Language, string> = { en: "English", ur: "اردو" };

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

void i18next.init({
  resources: { en: { translation: en } },
  lng: "en",
  fallbackLng: "en",
  initAsync: false,
  showSupportNotice: false,
  // React escapes what it draws, and a value is never searched for more placeholders.
  interpolation: { escapeValue: false, skipOnVariables: true },
});

export async function speak(language: Language) {
  if (language === "ur") i18next.addResourceBundle("ur", "translation", (await import("./ur")).ur);
  await i18next.changeLanguage(language);
  document.documentElement.lang = language;
  document.documentElement.dir = i18next.dir();
}
