export const DEFAULT_MAX_LINES = 2000;
export const DEFAULT_MAX_BYTES = 50 * 1024;

export interface TruncationOptions {
	maxLines?: number;
	maxBytes?: number;
}

export interface TruncationResult extends Required<TruncationOptions> {
	content: string;
	truncated: boolean;
	truncatedBy: "lines" | "bytes" | null;
	totalLines: number;
	totalBytes: number;
	outputLines: number;
	outputBytes: number;
	/** The last line alone was too long, so `content` is its end. */
	lastLinePartial: boolean;
	/** The first line alone was too long, so `content` is empty. */
	firstLineExceedsLimit: boolean;
}

/** Keeps the whole lines at the start that fit both limits. */
export function truncateHead(content: string, options?: TruncationOptions): TruncationResult {
	const result = truncate(content, options, "head");
	return { ...result, firstLineExceedsLimit: result.truncatedBy === "bytes" && result.outputLines === 0 };
}

/** Keeps the whole lines at the end that fit both limits, or else the end of the last line. */
export function truncateTail(content: string, options?: TruncationOptions): TruncationResult {
	const result = truncate(content, options, "tail");
	if (result.truncatedBy !== "bytes" || result.outputLines > 0) return result;
	const bytes = Buffer.from(linesOf(content).at(-1) ?? "");
	let start = bytes.length - result.maxBytes;
	while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++; // not inside a character
	const end = bytes.subarray(start);
	return { ...result, content: end.toString(), outputLines: 1, outputBytes: end.length, lastLinePartial: true };
}

function truncate(content: string, options: TruncationOptions = {}, keep: "head" | "tail"): TruncationResult {
	const { maxLines = DEFAULT_MAX_LINES, maxBytes = DEFAULT_MAX_BYTES } = options;
	const lines = linesOf(content);
	const [totalLines, totalBytes] = [lines.length, Buffer.byteLength(content)];
	const common = { totalLines, totalBytes, maxLines, maxBytes, lastLinePartial: false, firstLineExceedsLimit: false };
	if (totalLines <= maxLines && totalBytes <= maxBytes) {
		return {
			...common,
			content,
			truncated: false,
			truncatedBy: null,
			outputLines: totalLines,
			outputBytes: totalBytes,
		};
	}
	let [count, bytes] = [0, 0];
	for (const line of keep === "head" ? lines : lines.toReversed()) {
		const size = Buffer.byteLength(line) + Math.min(count, 1);
		if (count >= maxLines || bytes + size > maxBytes) break;
		[count, bytes] = [count + 1, bytes + size];
	}
	const kept = keep === "head" ? lines.slice(0, count) : lines.slice(totalLines - count);
	const truncatedBy = count >= maxLines ? "lines" : "bytes";
	return { ...common, content: kept.join("\n"), truncated: true, truncatedBy, outputLines: count, outputBytes: bytes };
}

function linesOf(content: string): string[] {
	const lines = content.split("\n");
	return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

export function truncateLine(line: string, maxChars = 500): { text: string; wasTruncated: boolean } {
	if (line.length <= maxChars) return { text: line, wasTruncated: false };
	const start = line.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "");
	return { text: `${start}... [truncated]`, wasTruncated: true };
}

export function formatSize(bytes: number): string {
	if (bytes < 1024) return `${bytes}B`;
	return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)}KB` : `${(bytes / 1024 ** 2).toFixed(1)}MB`;
}

/** Returns ":first-last" or ":first" for the read tool's arguments, or "" if they give no range. */
export function formatReadLineRange(offset: unknown, limit: unknown): string {
	const [first, count] = [Number(offset ?? 1), Number(limit ?? 1)];
	if ((offset ?? limit ?? null) === null || !Number.isFinite(first + count)) return "";
	return (limit ?? null) === null ? `:${first}` : `:${first}-${first + count - 1}`;
}
