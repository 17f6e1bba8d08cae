import { direct } from "../host/ipc.ts";

/** Modifiers and a key, as in "ctrl+shift+p". */
export type KeyId = string;

const held = (modifiers: string) => (key: string) => `${modifiers}+${key}`;
const named =
	"escape esc enter return tab space backspace delete insert clear home end pageUp pageDown up down left right";
const functionKeys = "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12";
const symbols =
	"backtick hyphen equals leftbracket rightbracket backslash semicolon quote comma period slash exclamation at hash dollar percent caret ampersand asterisk leftparen rightparen underscore plus pipe tilde leftbrace rightbrace colon lessthan greaterthan question";
const chords =
	"ctrl shift alt super ctrlShift shiftCtrl ctrlAlt altCtrl shiftAlt altShift ctrlSuper superCtrl shiftSuper superShift altSuper superAlt ctrlShiftAlt ctrlShiftSuper";

type Words<S> = S extends `${infer First} ${infer Rest}` ? First | Words<Rest> : S;
type Keys = Record<Words<typeof named | typeof functionKeys | typeof symbols>, KeyId> &
	Record<Words<typeof chords>, (key: KeyId) => KeyId>;

/** Builds key ids: `Key.escape`, `Key.comma`, `Key.ctrlShift("p")`. */
export const Key: Readonly<Keys> = Object.fromEntries([
	...`${named} ${functionKeys}`.split(" ").map((name) => [name, name]),
	...symbols.split(" ").map((name, i) => [name, "`-=[]\\;',./!@#$%^&*()_+|~{}:<>?"[i]]),
	...chords.split(" ").map((name) => [name, held(name.replace(/[A-Z]/g, "+$&").toLowerCase())]),
]);

/** No key is longer than this, so a paste need not be sent to Go to be told apart. */
const LONGEST_KEY = 32;

export function matchesKey(data: string, key: KeyId): boolean {
	return data.length <= LONGEST_KEY && direct("keys.matches", [data, String(key)]);
}

function describe(data: string): { id?: string; text?: string; release?: boolean; repeat?: boolean } {
	return data.length <= LONGEST_KEY ? direct("keys.describe", data) : {};
}

export function parseKey(data: string): KeyId | undefined {
	return describe(data).id;
}

export function isKeyRelease(data: string): boolean {
	return describe(data).release === true;
}

export function isKeyRepeat(data: string): boolean {
	return describe(data).repeat === true;
}

/** The character that an escape sequence types. Plain text is not a sequence. */
export function decodePrintableKey(data: string): string | undefined {
	return data.startsWith("\x1b") ? describe(data).text : undefined;
}

export function decodeKittyPrintable(data: string): string | undefined {
	return data.endsWith("u") ? decodePrintableKey(data) : undefined;
}
