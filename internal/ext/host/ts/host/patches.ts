// Notices when an extension changes the prototype of one of Pi's classes.
//
// In Pi that changes the agent, which is made of those classes. Tau is not, so a change must either move
// the part of the screen that the class draws into this process, or be reported. A class is watched from
// when its file is loaded, and so costs nothing to extensions that never touch it.

import type { Lacking } from "./lacking.ts";
import { patchWatch, type Suspects } from "./patch-watch.ts";

/** What can be drawn here in Go's place. All but the last three are the roles of messages. */
export type Part =
	| "user"
	| "assistant"
	| "custom"
	| "bashExecution"
	| "branchSummary"
	| "compactionSummary"
	| "tool"
	| "footer"
	| "editor";

export const DOCUMENTS: readonly Part[] = ["user", "assistant", "custom", "branchSummary", "compactionSummary"];
export const TRANSCRIPT: readonly Part[] = [...DOCUMENTS, "bashExecution", "tool"];

interface Class {
	name: string;
	prototype: object;
}

interface Watched {
	owner: Class;
	parts: readonly Part[];
	members: Map<string, unknown>;
}

const watched: Watched[] = [];
const told = new Set<string>();
/** What has been found to have no effect, and waits for the name of the extension that did it. */
const inVain = new Set<string>();

/** Methods that most sessions never run, each with the event that shows when Pi would have. */
const OCCASIONS: Record<string, string> = {
	"AgentSession.compact": "session_compact",
	"AgentSession.navigateTree": "session_tree",
	"AgentSession.setModel": "model_select",
	"AgentSession.cycleModel": "model_select",
	"AgentSession.setThinkingLevel": "thinking_level_select",
	"AgentSession.cycleThinkingLevel": "thinking_level_select",
};
/** The warnings of such patches, which wait for their event. */
const postponed = new Map<string, string>();

/** The parts whose classes have been changed. */
export const patchedParts = new Set<Part>();

const standIns = () => require("./lacking.ts") as typeof import("./lacking.ts");

/** Reads a member without running its getter. */
function memberOf(prototype: object, name: string): unknown {
	const found = Object.getOwnPropertyDescriptor(prototype, name);
	return found?.get ?? found?.value;
}

/** Watches a class that draws `parts` of Pi's screen. A change to one that draws none is reported. */
export function watch(owner: Class, parts: readonly Part[] = []): void {
	const names = Object.getOwnPropertyNames(owner.prototype);
	watched.push({ owner, parts, members: new Map(names.map((name) => [name, memberOf(owner.prototype, name)])) });
	patchWatch.check = check;
}

/** Returns a stand-in for a class. Extensions patch one at load, which must not fail, so that is only reported. */
export function lackingClass(name: string, instead?: string): Lacking {
	const standIn = standIns().lacking(name, instead);
	const note = (key: string | symbol) => {
		if (typeof key === "string") inVain.add(name);
	};
	const handler: ProxyHandler<object> = {
		get(...use) {
			note(use[1]);
			return Reflect.get(...use);
		},
		defineProperty(...use) {
			note(use[1]);
			return Reflect.defineProperty(...use);
		},
	};
	patchWatch.check = check;
	return Object.assign(standIn, { prototype: new Proxy({}, handler) });
}

/** Looks for what has changed since the last time, and puts it down to the extension at `path`. */
function check(loaded: Suspects, path: string): void {
	if (loaded.mode !== "tui") return;
	const before = patchedParts.size;
	for (const one of watched) compare(one);
	patchWatch.draws = patchedParts.size > 0;
	if (patchedParts.size > before) loaded.changed();
	for (const name of inVain) {
		const occasion = OCCASIONS[name];
		if (!occasion) continue;
		postponed.set(complaint(path, [name]), occasion);
		inVain.delete(name);
		patchWatch.heard = heard;
	}
	for (const occasion of postponed.values()) loaded.expect(occasion);
	if (inVain.size > 0) tell(loaded, complaint(path, [...inVain]));
	inVain.clear();
}

function heard(loaded: Suspects, event: { type: string; reason?: string }): void {
	// Pi compacts by itself without the public method.
	if (event.type === "session_compact" && event.reason !== "manual") return;
	for (const [message, occasion] of postponed) if (occasion === event.type) tell(loaded, message);
}

function complaint(path: string, names: string[]): string {
	return `${path} patches ${names.join(", ")}, which has no effect on Tau's own screen and session.`;
}

function tell(loaded: Suspects, message: string): void {
	if (!told.has(message)) loaded.warn(message);
	told.add(message);
}

function compare({ owner, parts, members }: Watched): void {
	const { name: className, prototype } = owner;
	for (const name of Object.getOwnPropertyNames(prototype)) {
		const [was, is] = [members.get(name), memberOf(prototype, name)];
		if (Object.is(was, is)) continue;
		members.set(name, is);
		// Extensions also leave marks and their own helpers there, which replace nothing.
		if (was === undefined && !(name in Object.getPrototypeOf(prototype))) continue;
		if (parts.length === 0 || standIns().isLacking(was)) inVain.add(`${className}.${name}`);
		else for (const part of parts) patchedParts.add(part);
	}
}
