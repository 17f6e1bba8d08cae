import { call, direct } from "../host/ipc.ts";

export function parseFrontmatter<T = Record<string, unknown>>(content: string): { frontmatter: T; body: string } {
	return direct("format.frontmatter", content) as { frontmatter: T; body: string };
}

export function stripFrontmatter(content: string): string {
	return parseFrontmatter(content).body;
}

interface Change {
	diff: string;
	patch: string;
	firstChangedLine: number | undefined;
}

/** Returns a diff with line numbers, as the edit tool shows it. */
export function generateDiffString(before: string, after: string, context = 4): Omit<Change, "patch"> {
	const { diff, firstChangedLine } = direct("format.diff", { before, after, context });
	return { diff, firstChangedLine };
}

export function generateUnifiedPatch(path: string, before: string, after: string, context = 4): string {
	return direct("format.diff", { path, before, after, context }).patch;
}

/** Resolves to null if the image cannot be decoded. */
export async function convertToPng(data: string, mimeType: string): Promise<{ data: string; mimeType: string } | null> {
	if (mimeType === "image/png") return { data, mimeType };
	return call("format.png", data).then(
		(png) => ({ data: png, mimeType: "image/png" }),
		() => null,
	);
}

/** Takes apart a user message that `/skill:NAME` expanded to. */
export function parseSkillBlock(
	text: string,
): { name: string; location: string; content: string; userMessage?: string } | null {
	return direct("format.skillBlock", text) ?? null;
}

export async function copyToClipboard(text: string): Promise<void> {
	const sequence = await call("process.copy", { text, hasTerminal: !!process.stdout.isTTY });
	if (sequence) process.stdout.write(sequence);
}
