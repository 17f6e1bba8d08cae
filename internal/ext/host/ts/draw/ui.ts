// The members of `ctx.ui` that draw. Their other half is Go's internal/front/terminal/extui.

import type { ExtensionSet } from "../host/extension-set.ts";
import { ask, describeError, notify, serve } from "../host/ipc.ts";
import { patchedParts } from "../host/patches.ts";
import type { ColorScheme, TuiInputListener } from "../pi-tui/component.ts";
import {
	type AutocompleteProvider,
	type Component,
	getKeybindings,
	type OverlayOptions,
	setKeybindings,
	type TUI,
} from "../pi-tui/index.ts";
import { forgetLook } from "../pi-tui/look.ts";
import type { CustomFactory, CustomOptions, DrawingUI, Factory, WorkingIndicatorOptions } from "../types/drawing.ts";
import type { FooterData } from "./footer.ts";
import { type EditorFactory, MainEditor } from "./main-editor.ts";
import { Renderers } from "./renderers.ts";
import { RECIPE, type Theme, theme, themeOf } from "./theme.ts";
import { Screen } from "./tui.ts";
import { type View, Views } from "./views.ts";

export function createDrawing(loaded: ExtensionSet): Drawing {
	return new Drawing(loaded);
}

export class Drawing implements DrawingUI {
	readonly theme = theme;
	readonly #loaded: ExtensionSet;
	readonly #views: Views;
	readonly #tui: Screen;
	readonly #editor: MainEditor;
	readonly #slots = new Map<string, View>();
	readonly #branchListeners = new Set<() => void>();
	/** Ends each `custom` that is still open. */
	readonly #interactions = new Set<() => void>();
	#withdraw: (() => void) | undefined;

	constructor(loaded: ExtensionSet) {
		this.#loaded = loaded;
		this.#views = new Views((trigger, thrown) => loaded.report("<component>", trigger, thrown));
		this.#tui = new Screen(this.#views);
		this.#editor = new MainEditor(this.#views, this.#tui);
		if (loaded.mode !== "tui") return;
		forgetLook();
		setKeybindings(undefined);
		const renderers = new Renderers(loaded, this.#views, this.#tui);
		this.#withdraw = serve("draw", {
			...this.#views.methods(),
			...this.#editor.methods(),
			...renderers.methods(),
			filter: (data: string) => this.#tui.filter(data),
			colors: (news: { scheme: ColorScheme; turned: boolean }) => this.#tui.colors.changed(news),
			branch: () => {
				for (const listener of this.#branchListeners) this.#views.guard("onBranchChange", listener);
			},
		});
		const follow = () => {
			renderers.announce();
			this.#followPatches();
		};
		follow();
		loaded.onChange(follow);
	}

	custom<T>(factory: CustomFactory<T>, options: CustomOptions = {}): Promise<T> {
		return new Promise<T>((resolve, reject) => {
			let view: View | undefined;
			const abandon = () => done(undefined as T);
			const done = (result: T) => {
				this.#interactions.delete(abandon);
				this.#views.unmount(view);
				resolve(result);
			};
			const show = async () => {
				const component = await factory(this.#tui, theme, getKeybindings(), done);
				if (!this.#interactions.has(abandon)) component?.dispose?.();
				else if (options.overlay) {
					const overlay = this.#tui.showOverlay(component, overlayOptions(component, options));
					view = overlay.view;
					options.onHandle?.(overlay);
				} else view = this.#views.mount(component, { slot: "dialog" });
				if (view && options.blocked) notify("screen.block", { ...options.blocked, id: view.id });
				else if (view && waitsForKeys(component, options)) {
					notify("screen.block", { kind: "", message: "an extension's view", id: view.id });
				}
			};
			this.#interactions.add(abandon);
			show().catch(reject);
		});
	}

	setWidget(key: string, factory: Factory | undefined, options?: { placement?: "aboveEditor" | "belowEditor" }): void {
		this.#fill({ slot: "widget", key, below: options?.placement === "belowEditor" }, factory);
	}

	setHeader(factory: Factory | undefined): void {
		this.#fill({ slot: "header" }, factory);
	}

	setFooter(factory: ((tui: TUI, theme: Theme, data: FooterData) => Component) | undefined): void {
		const facts = () => ask("screen.footer");
		const data: FooterData = {
			getGitBranch: () => facts().branch || null,
			getExtensionStatuses: () => new Map(Object.entries(facts().statuses)),
			getAvailableProviderCount: () => ask("screen.providers"),
			onBranchChange: (listener) => {
				this.#branchListeners.add(listener);
				return () => void this.#branchListeners.delete(listener);
			},
		};
		const patched = () =>
			(require("./footer.ts") as typeof import("./footer.ts")).patchedFooter(this.#loaded.scope.context(), data);
		const make = factory ?? (patchedParts.has("footer") ? patched : undefined);
		this.#fill({ slot: "footer" }, make && ((tui) => make(tui, theme, data)));
	}

	setEditorComponent(factory: EditorFactory | undefined): void {
		this.#editor.replace(factory);
	}

	getEditorComponent(): EditorFactory | undefined {
		return this.#editor.factory;
	}

	getEditorText(): string {
		return this.#editor.settledText();
	}

	pasteToEditor(text: string): void {
		this.#editor.paste(text);
	}

	addAutocompleteProvider(wrap: (current: AutocompleteProvider) => AutocompleteProvider): void {
		this.#editor.wrapProvider(wrap);
	}

	onTerminalInput(listener: TuiInputListener): () => void {
		return this.#tui.addInputListener(listener);
	}

	setWorkingMessage(message = ""): void {
		notify("screen.workingMessage", message);
	}

	setWorkingVisible(visible: boolean): void {
		notify("screen.workingVisible", !!visible);
	}

	setWorkingIndicator(options: WorkingIndicatorOptions = {}): void {
		notify("screen.workingIndicator", options);
	}

	setHiddenThinkingLabel(label = ""): void {
		notify("screen.thinkingLabel", label);
	}

	getToolsExpanded(): boolean {
		return ask("screen.expanded");
	}

	setToolsExpanded(expanded: boolean): void {
		notify("screen.expand", !!expanded);
	}

	getAllThemes(): { name: string; path?: string }[] {
		return ask("screen.themes");
	}

	getTheme(name: string): Theme | undefined {
		const data = ask("screen.theme", name);
		return data ? themeOf(() => data) : undefined;
	}

	setTheme(next: string | Theme): { success: boolean; error?: string } {
		try {
			ask("screen.setTheme", typeof next === "string" ? { name: next } : (next[RECIPE] ?? { name: next.name }));
		} catch (thrown) {
			return { success: false, error: describeError(thrown).message };
		}
		forgetLook();
		return { success: true };
	}

	dispose(): void {
		if (!this.#withdraw) return;
		for (const abandon of [...this.#interactions]) abandon();
		this.#views.unmountAll(() => true);
		this.#tui.dispose();
		this.#withdraw();
		notify("screen.renderers", {});
	}

	/** Puts a patched footer or editor in the place of Tau's own, unless an extension's is there. */
	#followPatches(): void {
		if (patchedParts.has("footer") && !this.#slots.has("footer ")) this.setFooter(undefined);
		if (patchedParts.has("editor") && !this.#editor.isReplaced) this.#editor.replace(undefined);
	}

	/** The new view is mounted before the old one goes, so that nothing flickers and a widget keeps its place. */
	#fill(place: { slot: string; key?: string; below?: boolean }, factory: Factory | undefined): void {
		const name = `${place.slot} ${place.key ?? ""}`;
		const old = this.#slots.get(name);
		this.#slots.delete(name);
		this.#views.guard("dispose", () => old?.component.dispose?.());
		try {
			if (factory) this.#slots.set(name, this.#views.mount(factory(this.#tui, theme), { ...place, replaces: old?.id }));
		} finally {
			this.#views.unmount(old, false);
		}
	}
}

/** Without options, a component may give its own width. */
function overlayOptions(component: Component, { overlayOptions: given }: CustomOptions): OverlayOptions {
	if (given) return typeof given === "function" ? given() : given;
	return "width" in component && typeof component.width === "number" ? { width: component.width } : {};
}

/** Guesses whether a view waits for the user. A loader has a signal, and an overlay with a handle may be hidden at any time. */
function waitsForKeys(component: Component, options: CustomOptions): boolean {
	if ("signal" in component) return false;
	if (!options.overlay) return true;
	return !!component.handleInput && !options.onHandle && !overlayOptions(component, options).nonCapturing;
}
