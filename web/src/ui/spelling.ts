/** Characters that hide or reorder text could disguise what a person approves, so they are shown by their codes. */

const HIDDEN = String.raw`(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`;

/** Where such a character is part of ordinary writing. */
const ORDINARY = [
  // Only the emoji that Unicode lists, since any other run of selectors or tags could carry a message.
  String.raw`(?=\p{Emoji})\p{RGI_Emoji}`,
  // One non-joiner inside an Urdu word.
  String.raw`(?<=\p{scx=Arabic})\u200c(?=\p{scx=Arabic})`,
  // Urdu's signs for a number, a year, a footnote and a verse, which are visible.
  String.raw`[\u0600-\u0605\u06dd]`,
  String.raw`\r\n`,
].join("|");

const IN_CODE = new RegExp(HIDDEN, "gv");
const IN_PROSE = new RegExp(`(${ORDINARY})|${HIDDEN}`, "gv");

const codeOf = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;

export const spellOut = (text: string) => text.replace(IN_CODE, codeOf);

/** The same for sentences, in which emoji and Urdu stay readable. */
export const spellOutProse = (text: string) =>
  text.replace(IN_PROSE, (found, ordinary?: string) => ordinary ?? codeOf(found));
