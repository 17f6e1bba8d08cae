// The parts of a DefaultResourceLoader as functions.

import { ask, direct, type Params } from "../host/ipc.ts";
import type { LoadedExtensions } from "../host/loaded.ts";
import type { EventBus } from "../types/api.ts";
import type { Skill } from "../types/events.ts";
import type { AgentTool } from "../types/tools.ts";
import type { RegisteredTool } from "./extension.ts";
import { DefaultResourceLoader, type LoadExtensionsResult } from "./resources.ts";

interface Place {
	cwd?: string;
	agentDir?: string;
}

function discover(search: Params<"sdk.discover">[0]) {
	const nothing = { noExtensions: true, noSkills: true, noPromptTemplates: true, noContextFiles: true };
	return ask("sdk.discover", { ...nothing, ...search, cwd: search.cwd ?? process.cwd() });
}

export function loadSkills({
	skillPaths,
	includeDefaults = true,
	...place
}: Place & { skillPaths?: string[]; includeDefaults?: boolean } = {}) {
	const { skills, diagnostics } = discover({ ...place, additionalSkillPaths: skillPaths, noSkills: !includeDefaults });
	return { skills, diagnostics };
}

export function loadSkillsFromDir({ dir, source }: { dir: string; source: string }) {
	const { existsSync } = require("node:fs") as typeof import("node:fs");
	if (!existsSync(dir)) return { skills: [], diagnostics: [] };
	// Trust is no question here, since nothing of the project's is looked for.
	const { skills, diagnostics } = discover({ additionalSkillPaths: [dir], projectTrusted: false });
	const origin = source === "user" || source === "project" ? { source: "local", scope: source } : { source };
	return {
		skills: skills.map((skill) => ({ ...skill, sourceInfo: { ...skill.sourceInfo, ...origin } })),
		diagnostics: diagnostics.filter(({ path }) => path),
	};
}

/** Returns the part of Tau's system prompt that lists skills, to be appended to another prompt. */
export function formatSkillsForPrompt(skills: Skill[]): string {
	const section = direct("prompt.skills", { skills, selectedTools: ["read"] });
	return section && `\n\n${section}`;
}

export function loadProjectContextFiles(place: Place = {}): { path: string; content: string }[] {
	return discover({ ...place, noContextFiles: false }).agentsFiles;
}

export async function discoverAndLoadExtensions(
	additionalExtensionPaths: string[],
	cwd: string,
	agentDir?: string,
	eventBus?: EventBus,
): Promise<LoadExtensionsResult> {
	const loader = new DefaultResourceLoader({ cwd, agentDir, eventBus, additionalExtensionPaths });
	await loader.reload();
	return loader.getExtensions();
}

/** Makes an extension's tool one for an Agent. `runner` is a session's `extensionRunner`, which gives it its `ctx`. */
export function wrapRegisteredTool({ definition }: RegisteredTool, runner: LoadedExtensions): AgentTool {
	return {
		...definition,
		execute: (id, args, signal = new AbortController().signal, onUpdate) =>
			definition.execute(id, args, signal, onUpdate, runner.scope.toolContext(id, signal)),
	};
}

export function wrapRegisteredTools(tools: RegisteredTool[], runner: LoadedExtensions): AgentTool[] {
	return tools.map((tool) => wrapRegisteredTool(tool, runner));
}
