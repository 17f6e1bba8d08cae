import { call } from "../host/ipc.ts";
import type { Model, ProviderHeaders, ThinkingLevel } from "../types/models.ts";
import type { CompactionPreparation, CompactionResult, CompactionSettings } from "../types/session.ts";

export const DEFAULT_COMPACTION_SETTINGS: CompactionSettings = {
	enabled: true,
	reserveTokens: 16384,
	keepRecentTokens: 20000,
};

export function shouldCompact(tokens: number, contextWindow: number, settings: CompactionSettings): boolean {
	return settings.enabled && tokens > contextWindow - settings.reserveTokens;
}

/** Writes Tau's own summary of a preparation, with any model. */
export function compact(
	preparation: CompactionPreparation,
	model: Model,
	apiKey?: string,
	headers?: ProviderHeaders,
	instructions?: string,
	signal?: AbortSignal,
	reasoning?: ThinkingLevel,
): Promise<CompactionResult> {
	const { read, written, edited } = preparation.fileOps;
	const fileOps = { read: [...read], written: [...written], edited: [...edited] };
	return call(
		"request.compact",
		{ preparation: { ...preparation, fileOps }, model, instructions, options: { apiKey, headers, reasoning } },
		signal,
	) as Promise<CompactionResult>;
}
