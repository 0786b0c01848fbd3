/** The theme and the language, which belong to this browser and not to the account. */

import { Store } from "@/api/store";
import { LANGUAGES, type Language, speak } from "@/i18n";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const recall = <Word extends string>(key: string, words: readonly Word[]) =>
  words.find((word) => word === localStorage.getItem(key));

const browserLanguage = LANGUAGES.find((it) => navigator.language.split("-")[0] === it);

export const theme = new Store<Theme>(recall("theme", THEMES) ?? "system");
export const language = new Store<Language>(recall("language", LANGUAGES) ?? browserLanguage ?? "en");

export function chooseTheme(next: Theme) {
  localStorage.setItem("theme", next);
  document.documentElement.dataset.theme = next;
  theme.set(next);
}

export async function chooseLanguage(next: Language) {
  await speak(next);
  localStorage.setItem("language", next);
  language.set(next);
}

export async function applyPreferences() {
  document.documentElement.dataset.theme = theme.get();
  await speak(language.get());
}
