// The `pi` object. Extensions take its methods apart and pass them around, so none uses `this`.

import type { ExtensionAPI, SlashCommandInfo, ToolDefinition } from "../types/api.ts";
import type { Provider, ProviderConfig } from "../types/models.ts";
import type { ToolInfo } from "../types/tools.ts";
import { exec } from "./exec.ts";
import type { Extension, Handler } from "./extension.ts";
import type { ExtensionSet } from "./extension-set.ts";
import { ask, notify, type Params } from "./ipc.ts";

let lastNamespaceId = 0;

type Registration = Params<"<registry>.tool">[0];

export function createAPI(loaded: ExtensionSet, extension: Extension): ExtensionAPI {
	return {
		...registrations(loaded, extension),
		...renderers(loaded, extension),
		...actions(loaded, extension),
		...providers(loaded, extension),
		...serverDirectory(loaded, extension),
		events: {
			emit: loaded.bus.emit,
			on(channel, listener) {
				const remove = loaded.bus.on(channel, listener);
				extension.onDiscard(remove);
				return remove;
			},
		},
	};
}

function registrations(loaded: ExtensionSet, extension: Extension) {
	const { source, handlers } = extension;
	const publish = (kind: "subscribe" | "tool" | "command" | "shortcut", details: Registration) => {
		loaded.session.assertActive();
		extension.whenActive(() => notify(`${loaded.registry}.${kind}`, { ...details, source }));
	};
	return {
		on(event: string, handler: Handler) {
			const own: Handler = (data, ctx) => handler(data, ctx);
			handlers.set(event, [...(handlers.get(event) ?? []), own]);
			publish("subscribe", { event });
			return () => void handlers.set(event, handlers.get(event)?.filter((other) => other !== own) ?? []);
		},
		registerTool(definition) {
			const tool = definition as unknown as ToolDefinition;
			if (typeof tool.name !== "string" || typeof tool.parameters !== "object" || !tool.parameters) {
				throw new TypeError(`the tool ${tool.name} needs a name, and an object schema as its parameters`);
			}
			extension.tools.set(tool.name, tool);
			extension.whenActive(() => {
				if (loaded.tool(tool.name) === extension.tools.get(tool.name)) publish("tool", declare(tool));
				else loaded.report(source.path, "register_tool", `an earlier extension has the tool ${tool.name}`);
				loaded.changed();
			});
		},
		registerCommand(name, command) {
			extension.commands.set(name, command);
			publish("command", { name, description: command.description, completes: !!command.getArgumentCompletions });
		},
		registerShortcut(key, shortcut) {
			extension.shortcuts.set(key, shortcut);
			publish("shortcut", { name: key, description: shortcut.description });
		},
		registerFlag(name, { description, type, default: fallback }) {
			const isBoolean = type === "boolean";
			const given = ask(`${loaded.registry}.flag`, { name, description, isBoolean });
			loaded.flags.set(name, given === null ? fallback : isBoolean ? given === "true" : given);
		},
		getFlag: (name) => loaded.flags.get(name),
	} satisfies Partial<ExtensionAPI>;
}

function declare(tool: ToolDefinition): Registration {
	const { name, label, description, parameters, promptSnippet, promptGuidelines, exposure } = tool;
	const { annotations, namespace, outputSchema } = tool;
	return {
		...{ name, label, description, parameters, promptSnippet, promptGuidelines, exposure },
		// A function cannot cross, so Go and other sessions assume the most.
		metadata: { annotations, namespace, outputSchema, reachesTools: tool.reachesTools && "all" },
		presents: !!tool.prepareLoadout,
		redirects: !!tool.directCallError,
		reaches: !!tool.reachesTools,
		inactive: tool.defaultActive === false,
		sequential: tool.executionMode === "sequential",
		prepares: !!tool.prepareArguments,
		hasPath: !!(parameters as { properties?: { path?: unknown } }).properties?.path,
	};
}

function renderers(loaded: ExtensionSet, extension: Extension) {
	const changed = () => extension.whenActive(() => loaded.changed());
	return {
		registerMessageRenderer(customType, renderer) {
			extension.messageRenderers.set(customType, renderer as never);
			changed();
		},
		registerEntryRenderer(customType, renderer) {
			extension.entryRenderers.set(customType, renderer as never);
			changed();
		},
		registerToolRenderer(resolver) {
			extension.toolRenderers.push(resolver);
			changed();
		},
		registerMarkdownTransformer(transformer, options) {
			const messageTypes = new Set(options?.messageTypes ?? (["user", "assistant", "assistant-thinking"] as const));
			extension.markdownTransformer = { transformer, messageTypes };
			changed();
		},
	} satisfies Partial<ExtensionAPI>;
}

/** Go lists `reachesTools` as the value that it has for any call, and Pi as a function. */
function withReach(loaded: ExtensionSet, listed: object): ToolInfo {
	const tool = listed as Omit<ToolInfo, "reachesTools"> & { reachesTools?: "all" | string[] };
	const { reachesTools: reach, ...rest } = tool;
	return reach ? { ...rest, reachesTools: loaded.tool(tool.name)?.reachesTools ?? (() => reach) } : rest;
}

function actions(loaded: ExtensionSet, { path }: Extension) {
	const { session, cwd } = loaded;
	return {
		sendMessage: (message, options) =>
			session.ask("sendMessage", { path, message: { ...message, display: !!message.display }, ...options }),
		sendUserMessage: (content, options) => session.ask("sendUserMessage", { path, content, ...options }),
		appendEntry: (customType, data) => session.ask("append", { type: "custom", customType, data }),
		appendUsage: (record) => session.ask("append", { ...record, type: "usage" }),
		setLabel: (targetId, label) => session.ask("append", { type: "label", targetId, label }),
		setSessionName: (name) => session.ask("setName", name),
		getSessionName: () => session.ask("name") || undefined,
		getActiveTools: () => session.ask("activeTools"),
		setActiveTools: (names) => session.ask("setActiveTools", names),
		getAllTools: () => session.ask("tools").map((tool) => withReach(loaded, tool)),
		getCommands: () => session.ask("commands") as SlashCommandInfo[],
		getSettings: () => session.ask("settings") as Record<string, unknown>,
		setModel: (model) => session.call("setModel", model),
		getThinkingLevel: () => session.ask("thinkingLevel"),
		setThinkingLevel: (level) => session.ask("setThinkingLevel", level),
		exec: (command, args, options = {}) => exec(command, args, { ...options, cwd: options.cwd ?? cwd }),
	} satisfies Partial<ExtensionAPI>;
}

function providers(loaded: ExtensionSet, extension: Extension) {
	const whenActive = (event: string, change: () => void) =>
		extension.whenActive(() => {
			try {
				change();
			} catch (error) {
				loaded.report(extension.path, event, error);
			}
		});
	return {
		registerProvider: (provider: string | Provider, config?: ProviderConfig) =>
			whenActive("register_provider", () => loaded.scope.models.registerProvider(provider, config)),
		unregisterProvider: (name) => whenActive("unregister_provider", () => loaded.scope.models.unregisterProvider(name)),
		registerVirtualModel: (model) =>
			whenActive("register_virtual_model", () =>
				loaded.scope.models.registerVirtualModel({
					...model,
					route: (request) => model.route(request as never, loaded.scope.context()),
				}),
			),
		unregisterVirtualModel: (provider, id) =>
			whenActive("unregister_virtual_model", () => loaded.scope.models.unregisterVirtualModel(provider, id)),
	} satisfies Partial<ExtensionAPI>;
}

/** What extensions tell each other of MCP servers and of tools that are on their way. */
function serverDirectory(loaded: ExtensionSet, extension: Extension) {
	const { mcpServers, pendingNamespaces } = loaded;
	const isOwn = (name: string) => mcpServers.get(name)?.extensionPath === extension.path;
	const announce = (change: () => void) =>
		extension.whenActive(() => {
			change();
			const servers = [...mcpServers.values()];
			notify(`${loaded.registry}.mcpServers`, servers);
			if (loaded.started) void loaded.emit({ type: "mcp_servers_change", servers });
		});
	return {
		registerMcpServer(name, config) {
			if (mcpServers.has(name) && !isOwn(name)) throw new Error(`another extension has the MCP server ${name}`);
			announce(() => mcpServers.set(name, { name, config, extensionPath: extension.path }));
		},
		unregisterMcpServer: (name) => announce(() => isOwn(name) && mcpServers.delete(name)),
		getMcpServers: () => [...mcpServers.values()],
		registerPendingNamespace(namespace, ready) {
			const pending = { namespace, ready: ready.then(() => {}) };
			const settle = () =>
				pendingNamespaces.get(namespace.name) === pending && pendingNamespaces.delete(namespace.name);
			pendingNamespaces.set(namespace.name, pending);
			pending.ready.then(settle, settle);
			extension.whenActive(() => {
				const id = ++lastNamespaceId;
				const { name, description = "", aliases = [] } = namespace;
				const tell = (failure: string) => notify(`${loaded.registry}.settleNamespace`, { id, failure });
				notify(`${loaded.registry}.pendingNamespace`, { id, name, description, aliases: [...aliases] });
				pending.ready.then(
					() => tell(""),
					(error) => tell(String(error?.message || error)),
				);
			});
		},
		getPendingNamespaces: () => [...pendingNamespaces.values()],
	} satisfies Partial<ExtensionAPI>;
}
