// The `pi` object. Extensions take its methods apart and pass them around, so none uses `this`.

import type { ExecOptions, ExecResult, ExtensionAPI } from "../types/api.ts";
import type { Provider, ProviderConfig } from "../types/models.ts";
import type { ToolDefinition } from "../types/tools.ts";
import type { Extension, Handler } from "./extension.ts";
import { ask, call, notify } from "./ipc.ts";
import type { Runner } from "./runner.ts";

export function createAPI(runner: Runner, extension: Extension): ExtensionAPI {
	return {
		...registrations(runner, extension),
		...renderers(runner, extension),
		...actions(runner, extension),
		...providers(runner, extension),
		...serverDirectory(runner, extension),
		events: {
			emit: runner.bus.emit,
			on(channel, listener) {
				const remove = runner.bus.on(channel, listener);
				extension.onDiscard(remove);
				return remove;
			},
		},
	};
}

function registrations(runner: Runner, extension: Extension) {
	const { source, handlers } = extension;
	const publish = (kind: string, details: object) => {
		runner.session.assertActive();
		extension.whenActive(() => notify(`${runner.registry}.${kind}`, { ...details, source }));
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
				if (runner.tool(tool.name) === extension.tools.get(tool.name)) publish("tool", declare(tool));
				else runner.report(source.path, "register_tool", `an earlier extension has the tool ${tool.name}`);
				runner.changed();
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
			const given = ask<string | null>(`${runner.registry}.flag`, { name, description, isBoolean });
			runner.flags.set(name, given === null ? fallback : isBoolean ? given === "true" : given);
		},
		getFlag: (name) => runner.flags.get(name),
	} satisfies Partial<ExtensionAPI>;
}

function declare(tool: ToolDefinition): object {
	const { name, label, description, parameters, promptSnippet, promptGuidelines, exposure } = tool;
	const { annotations, namespace, outputSchema } = tool;
	return {
		...{ name, label, description, parameters, promptSnippet, promptGuidelines, exposure },
		metadata: { annotations, namespace, outputSchema },
		inactive: tool.defaultActive === false,
		sequential: tool.executionMode === "sequential",
		prepares: !!tool.prepareArguments,
		hasPath: !!(parameters as { properties?: { path?: unknown } }).properties?.path,
	};
}

function renderers(runner: Runner, extension: Extension) {
	const changed = () => extension.whenActive(() => runner.changed());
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

function actions({ session, cwd }: Runner, { path }: Extension) {
	return {
		sendMessage: (message, options) =>
			session.ask("sendMessage", { path, message: { ...message, display: !!message.display }, ...options }),
		sendUserMessage: (content, options) => session.ask("sendUserMessage", { path, content, ...options }),
		appendEntry: (customType, data) => session.ask("append", { type: "custom", customType, data }),
		appendUsage: (record) => session.ask("append", { ...record, type: "usage" }),
		setLabel: (targetId, label) => session.ask("append", { type: "label", targetId, label }),
		setSessionName: (name) => session.ask("setName", name),
		getSessionName: () => session.ask<string>("name") || undefined,
		getActiveTools: () => session.ask("activeTools"),
		setActiveTools: (names) => session.ask("setActiveTools", names),
		getAllTools: () => session.ask("tools"),
		getCommands: () => session.ask("commands"),
		getSettings: () => session.ask("settings"),
		setModel: (model) => session.call("setModel", model),
		getThinkingLevel: () => session.ask("thinkingLevel"),
		setThinkingLevel: (level) => session.ask("setThinkingLevel", level),
		exec: (command, args, { signal, ...options }: ExecOptions = {}) =>
			call<ExecResult>(
				"process.exec",
				{ ...options, command, args: args?.map(String), cwd: options.cwd ?? cwd, env: process.env },
				signal,
			),
	} satisfies Partial<ExtensionAPI>;
}

function providers(runner: Runner, extension: Extension) {
	const whenActive = (event: string, change: () => void) =>
		extension.whenActive(() => {
			try {
				change();
			} catch (error) {
				runner.report(extension.path, event, error);
			}
		});
	return {
		registerProvider: (provider: string | Provider, config?: ProviderConfig) =>
			whenActive("register_provider", () => runner.scope.models.registerProvider(provider, config)),
		unregisterProvider: (name) => whenActive("unregister_provider", () => runner.scope.models.unregisterProvider(name)),
		registerVirtualModel: (model) =>
			whenActive("register_virtual_model", () =>
				runner.scope.models.registerVirtualModel({
					...model,
					route: (request) => model.route(request as never, runner.scope.context()),
				}),
			),
		unregisterVirtualModel: (provider, id) =>
			whenActive("unregister_virtual_model", () => runner.scope.models.unregisterVirtualModel(provider, id)),
	} satisfies Partial<ExtensionAPI>;
}

/** What extensions tell each other of MCP servers and of tools that are on their way. */
function serverDirectory(runner: Runner, extension: Extension) {
	const { mcpServers, pendingNamespaces } = runner;
	const isOwn = (name: string) => mcpServers.get(name)?.extensionPath === extension.path;
	const announce = (change: () => void) =>
		extension.whenActive(() => {
			change();
			const servers = [...mcpServers.values()];
			notify(`${runner.registry}.mcpServers`, servers);
			if (runner.started) void runner.emit({ type: "mcp_servers_change", servers });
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
		},
		getPendingNamespaces: () => [...pendingNamespaces.values()],
	} satisfies Partial<ExtensionAPI>;
}
