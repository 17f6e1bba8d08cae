// The components that are on the screen. Each renders here and pushes its lines to Go, which never waits for them.

import { ask, notify } from "../host/ipc.ts";
import { type Component, isFocusable, sameItems, type TuiMouseEvent } from "../pi-tui/component.ts";

const FRAME_MS = 16;

export interface View {
	readonly id: number;
	readonly component: Component;
	/** Whether every frame renders it. Those of the transcript, which are many, wait until they are stale. */
	readonly live: boolean;
	/** What to tell Go besides the lines. */
	extras?(): object;
	/** A child that `tui.setFocus` has given the view's keys to. */
	delegate?: Component;
	focused?: boolean;
	/** How many keys it has been given. */
	keys?: number;
	width?: number;
	sent?: readonly string[];
}

export interface ScreenState {
	columns: number;
	rows: number;
	mode: "regular" | "fullscreen";
}

// Go numbers the transcript's views downwards from zero.
let lastId = 0;

export class Views {
	readonly #all = new Map<number, View>();
	readonly #live = new Set<View>();
	readonly #stale = new Set<View>();
	readonly #report: (trigger: string, thrown: unknown) => void;
	#state: ScreenState | undefined;
	#timer: ReturnType<typeof setTimeout> | undefined;
	#lastFrame = 0;

	constructor(report: (trigger: string, thrown: unknown) => void) {
		this.#report = report;
	}

	get state(): ScreenState {
		this.#state ??= ask("screen.state");
		return this.#state;
	}

	/** Shows a component where `place` says, which is one of the slots in Go's extui package. */
	mount(component: Component, place: { slot: string } & Record<string, unknown>, extras?: () => object): View {
		const view: View = { id: ++lastId, component, live: true, extras };
		this.add(view);
		notify("screen.mount", { ...place, id: view.id });
		return view;
	}

	add(view: View): void {
		this.#all.set(view.id, view);
		if (view.live) this.#live.add(view);
	}

	/** Takes a view off the screen, and by default disposes of its component. */
	unmount(view: View | undefined, dispose = true): void {
		if (!view || !this.#all.delete(view.id)) return;
		this.#live.delete(view);
		this.#stale.delete(view);
		if (view.live) notify("screen.unmount", view.id);
		if (dispose) this.guard("dispose", () => view.component.dispose?.());
	}

	unmountAll(which: (view: View) => boolean): void {
		for (const view of [...this.#all.values()].filter(which)) this.unmount(view);
	}

	byId(id: number): View | undefined {
		return this.#all.get(id);
	}

	findLive(which: (view: View) => boolean | undefined): View | undefined {
		return [...this.#live].findLast(which);
	}

	/** Asks for a frame, which also renders `view` if it is not live. */
	requestRender(view?: View): void {
		if (view && this.#all.has(view.id)) this.#stale.add(view);
		this.#timer ??= setTimeout(() => this.#frame(false), Math.max(this.#lastFrame + FRAME_MS - Date.now(), 0));
	}

	/** Sends a frame now. */
	flush(): void {
		this.#frame(false);
	}

	/** Runs an extension's code, and reports what it throws. */
	guard<T>(trigger: string, run: () => T): T | undefined {
		try {
			return run();
		} catch (thrown) {
			this.#report(trigger, thrown);
			return undefined;
		}
	}

	/** What Go tells views. */
	methods() {
		const on =
			<P extends { id: number }>(trigger: string, handle: (view: View, params: P) => void) =>
			(params: P) => {
				const view = this.#all.get(params.id);
				if (!view) return;
				this.guard(trigger, () => handle(view, params));
				this.requestRender(view);
				if (view.live) this.#frame(true);
			};
		return {
			resize: on("render", (view, { width }: { id: number; width: number }) => {
				view.width = width;
			}),
			invalidate: on("invalidate", (view) => view.component.invalidate?.()),
			input: on("handleInput", (view, { data }: { id: number; data: string }) => {
				view.keys = (view.keys ?? 0) + 1;
				(view.delegate ?? view.component).handleInput?.(data);
			}),
			mouse: on("handleMouse", (view, { event }: { id: number; event: TuiMouseEvent }) =>
				view.component.handleMouse?.(event),
			),
			focus: on("focus", (view, { focused }: { id: number; focused: boolean }) => {
				view.focused = focused;
				const target = view.delegate ?? view.component;
				if (isFocusable(target)) target.focused = focused;
			}),
			refresh: () => this.requestRender(),
			resized: (state: ScreenState) => {
				this.#state = state;
				this.requestRender();
			},
		};
	}

	#frame(urgent: boolean): void {
		clearTimeout(this.#timer);
		this.#timer = undefined;
		this.#lastFrame = Date.now();
		const views = new Set([...this.#live, ...this.#stale]);
		this.#stale.clear();
		const changes = [...views].flatMap((view) => this.#render(view) ?? []);
		if (changes.length > 0) notify("screen.frame", { changes, urgent });
	}

	#render(view: View): object | undefined {
		const { id, component, width } = view;
		const extras = {
			keyReleases: !!component.wantsKeyRelease,
			paging: !!component.capturesViewportInput,
			...this.guard("render", () => view.extras?.()),
		};
		const lines = width === undefined ? [] : linesOf(component, width);
		const sent = [JSON.stringify(extras), ...lines];
		if (view.sent && sameItems(sent, view.sent)) return undefined;
		view.sent = sent;
		return { id, lines, ...extras };
	}
}

/** A component that throws would do so in every frame, so its fault is shown in its place. */
function linesOf(component: Component, width: number): string[] {
	try {
		return component.render(width).map((line) => String(line ?? ""));
	} catch (thrown) {
		return [`An extension failed to draw: ${String(thrown).split("\n", 1)[0]}`];
	}
}
