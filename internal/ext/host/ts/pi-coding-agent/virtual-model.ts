import type { Incoming } from "../host/ipc.ts";
import type { AssistantMessage, Message } from "../types/messages.ts";
import type {
	Model,
	ModelRoute,
	ModelRouteRequest,
	ScopedModel,
	ThinkingLevel,
	VirtualModel,
} from "../types/models.ts";
import type { CustomEntry } from "../types/session.ts";
import type { SessionManager } from "./session-manager.ts";

export const VIRTUAL_MODEL_STATE_ENTRY = "pi.virtual-model-state";

export interface RoutedModel extends VirtualModel {
	route(request: ModelRouteRequest): ModelRoute | Promise<ModelRoute>;
}

/** What a router needs of the session. */
export interface RouterScope {
	readonly log: SessionManager;
	readonly models: { find(provider: string, id: string): Model | undefined };
}

interface Routing {
	model: Model;
	thinkingLevel: ThinkingLevel | "";
	messages: Message[];
	failed: AssistantMessage | null;
	direct: boolean;
}

type StateEntry = CustomEntry<{ provider: string; modelId: string; state: unknown }>;

/** Returns the method that ../../virtual.go calls before each request. */
export function router(virtual: RoutedModel, scope: RouterScope) {
	const { provider, id: modelId } = virtual;

	function authorOf(reply: Message | null | undefined): ScopedModel | undefined {
		const model = reply?.role === "assistant" && scope.models.find(reply.provider, reply.model);
		return model ? { model, thinkingLevel: (reply as { thinkingLevel?: ThinkingLevel }).thinkingLevel } : undefined;
	}

	function storedState(): unknown {
		const states = scope.log
			.getBranch()
			.filter(
				(entry): entry is StateEntry => entry.type === "custom" && entry.customType === VIRTUAL_MODEL_STATE_ENTRY,
			);
		return states.findLast(({ data }) => data?.provider === provider && data.modelId === modelId)?.data?.state;
	}

	return async (routing: Routing, { signal }: Incoming): Promise<ScopedModel> => {
		const { model, messages, direct } = routing;
		const reason = reasonOf(routing);
		const failedBy = reason === "retry" && authorOf(routing.failed);
		const state = direct ? undefined : storedState();
		const route = await virtual.route({
			...{ model, messages, reason, state, signal },
			thinkingLevel: routing.thinkingLevel || "off",
			previous: authorOf(
				messages.findLast((m) => m.role === "assistant" && m.stopReason !== "error" && m.stopReason !== "aborted"),
			),
			failed: failedBy && routing.failed ? { ...failedBy, message: routing.failed } : undefined,
		});
		if (!direct && route.state !== undefined && route.state !== state) {
			scope.log.appendCustomEntry(VIRTUAL_MODEL_STATE_ENTRY, { provider, modelId, state: route.state });
		}
		return { model: route.model, thinkingLevel: route.thinkingLevel };
	};
}

function reasonOf({ messages, failed, direct }: Routing): ModelRouteRequest["reason"] {
	const last = messages.findLast((message) => message.role !== "system");
	if (direct) return "direct";
	if (failed && failed.timestamp >= (last?.timestamp ?? 0)) return "retry";
	return last?.role === "user" ? "user" : "continuation";
}
