// Notes that a provider attaches to a reply about what went wrong on the way.

import { describeError } from "../host/ipc.ts";
import type { JsonObject } from "../types/messages.ts";

interface ErrorInfo {
	name?: string;
	message: string;
	stack?: string;
	code?: string | number;
}

interface Diagnostic {
	type: string;
	timestamp: number;
	error?: ErrorInfo;
	details?: JsonObject;
}

export function formatThrownValue(thrown: unknown): string {
	return describeError(thrown).message;
}

export function extractDiagnosticError(thrown: unknown): ErrorInfo {
	return { name: "ThrownValue", ...describeError(thrown), code: Object(thrown).code };
}

export function createAssistantMessageDiagnostic(type: string, thrown: unknown, details?: JsonObject): Diagnostic {
	return { type, timestamp: Date.now(), error: extractDiagnosticError(thrown), details };
}

export function appendAssistantMessageDiagnostic(reply: { diagnostics?: Diagnostic[] }, diagnostic: Diagnostic): void {
	reply.diagnostics = [...(reply.diagnostics ?? []), diagnostic];
}
