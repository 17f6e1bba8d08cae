import { setTimeout as sleep } from "node:timers/promises";
import type { AssistantMessage } from "../types/messages.ts";
import { isRetryableAssistantError } from "./models.ts";

export const DEFAULT_MAX_AGENT_RETRY_DELAY_MS = 60_000;

interface Backoff {
	baseDelayMs: number;
	maxAgentDelayMs?: number;
}

interface RetryCallbacks {
	onRetryScheduled?(attempt: number, maxAttempts: number, delayMs: number, errorMessage: string): unknown;
	onRetryAttemptStart?(): unknown;
	onRetryFinished?(success: boolean, attempt: number, finalError?: string): unknown;
}

/** The first retry is attempt 1. */
export function retryDelayMs({ baseDelayMs, maxAgentDelayMs }: Backoff, attempt: number): number {
	return Math.min(baseDelayMs * 2 ** (attempt - 1), maxAgentDelayMs ?? DEFAULT_MAX_AGENT_RETRY_DELAY_MS);
}

/** Asks again for a reply that failed for a passing reason. An abort during a wait gives an aborted reply. */
export async function retryAssistantCall(
	produce: () => Promise<AssistantMessage>,
	policy: (Backoff & { enabled: boolean; maxRetries: number }) | undefined,
	signal: AbortSignal | undefined,
	callbacks: RetryCallbacks = {},
): Promise<AssistantMessage> {
	let reply = await produce();
	let attempt = 0;
	while (policy?.enabled && attempt < policy.maxRetries && isRetryableAssistantError(reply)) {
		const delay = retryDelayMs(policy, ++attempt);
		await callbacks.onRetryScheduled?.(attempt, policy.maxRetries, delay, reply.errorMessage ?? "");
		if (await sleep(delay, true, { signal }).catch(() => false)) {
			await callbacks.onRetryAttemptStart?.();
			reply = await produce();
		} else {
			reply = { ...reply, stopReason: "aborted" };
		}
	}
	const failed = reply.stopReason === "error" || reply.stopReason === "aborted";
	if (attempt > 0) await callbacks.onRetryFinished?.(!failed, attempt, reply.errorMessage);
	return reply;
}

/** Whether a reply was cut off before the limit that was asked for, as happens in a full window. */
export function isRecoverableLength(reply: AssistantMessage, desiredMaxOutput: number): boolean {
	return reply.stopReason === "length" && reply.usage.output < desiredMaxOutput;
}
