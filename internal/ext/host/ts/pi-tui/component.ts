// The contract between components and the screen.

export interface TuiMouseEvent {
	type: "press" | "release" | "move" | "drag" | "click" | "wheel";
	button: "left" | "middle" | "right" | "none";
	x: number;
	y: number;
	screenX: number;
	screenY: number;
	width: number;
	height: number;
	shift: boolean;
	alt: boolean;
	ctrl: boolean;
	wheelDelta?: number;
	clickCount?: number;
}

export interface TuiMouseEventResult {
	handled?: boolean;
}

export interface Component {
	render(width: number): readonly string[];
	invalidate(): void;
	handleInput?(data: string): void;
	handleMouse?(event: TuiMouseEvent): TuiMouseEventResult | undefined;
	dispose?(): void;
	wantsKeyRelease?: boolean;
	capturesViewportInput?: boolean;
}

export interface Focusable {
	focused: boolean;
}

export type SizeValue = number | `${number}%`;

export type OverlayAnchor =
	"center" | `${"top" | "bottom"}-${"left" | "center" | "right"}` | `${"left" | "right"}-center`;

export interface OverlayOptions {
	width?: SizeValue;
	minWidth?: number;
	maxHeight?: SizeValue;
	anchor?: OverlayAnchor;
	offsetX?: number;
	offsetY?: number;
	row?: SizeValue;
	col?: SizeValue;
	margin?: number | { top?: number; right?: number; bottom?: number; left?: number };
	visible?(columns: number, rows: number): boolean;
	nonCapturing?: boolean;
}

export interface OverlayBounds {
	row: number;
	col: number;
	width: number;
	height: number;
}

export interface OverlayHandle {
	hide(): void;
	setHidden(hidden: boolean): void;
	isHidden(): boolean;
	focus(): void;
	unfocus(options?: { target: Component | null }): void;
	isFocused(): boolean;
	getBounds(): OverlayBounds | undefined;
}

export type TuiInputListener = (data: string) => { consume?: boolean; data?: string } | undefined;

/** The screen, as factories get it. */
export type ColorScheme = "dark" | "light";
export type RgbColor = Record<"r" | "g" | "b", number>;

/** What the terminal has not reported is undefined. */
export interface TerminalColors {
	foreground?: RgbColor;
	background?: RgbColor;
	palette?: RgbColor[];
}

export interface ColorQuery {
	timeoutMs: number;
	onLateReply?(colors: TerminalColors): void;
}

export interface TUI {
	readonly mode: "regular" | "fullscreen";
	readonly terminal: {
		readonly columns: number;
		readonly rows: number;
		write(data: string): void;
		setTitle(title: string): void;
		/** Drops keys until none has come for `idleMs`, so that a child program does not get them. */
		drainInput(maxMs?: number, idleMs?: number): Promise<void>;
	};
	requestRender(force?: boolean): void;
	renderNow(force?: boolean): void;
	invalidate(): void;
	/** Gives the terminal back, for a child program, until `start`. */
	stop(): void;
	start(): void;
	showOverlay(component: Component, options?: OverlayOptions): OverlayHandle;
	hideOverlay(): void;
	hasOverlay(): boolean;
	setFocus(component: Component | null): void;
	getFocusedComponent(): Component;
	addInputListener(listener: TuiInputListener): () => void;
	removeInputListener(listener: TuiInputListener): void;
	getShowHardwareCursor(): boolean;
	setShowHardwareCursor(shown: boolean): void;
	getClearOnShrink(): boolean;
	setClearOnShrink(enabled: boolean): void;
	queryTerminalColors(query: ColorQuery): Promise<TerminalColors>;
	onTerminalColorSchemeChange(listener: (scheme: ColorScheme) => void): () => void;
	setTerminalColorSchemeNotifications(enabled: boolean): void;
}

export const CURSOR_MARKER = "\x1b_pi:c\x07";

export function renderFakeCursor(text: string): string {
	return `\x1b_pi:fc\x07${text}\x1b_pi:/fc\x07`;
}

export function isFocusable(component: Component | null | undefined): component is Component & Focusable {
	return component != null && "focused" in component;
}

/** Always false: extensions cannot replace the root of Tau's layout. */
export function isViewportTUI(): boolean {
	return false;
}

/** Remembers lines for as long as what they were made from stays the same. */
export class LineCache {
	#from: readonly unknown[] | undefined;
	#lines: string[] = [];

	get(from: readonly unknown[], render: () => string[]): string[] {
		if (!this.#from || !sameItems(from, this.#from)) {
			this.#lines = render();
			this.#from = from;
		}
		return this.#lines;
	}

	clear(): void {
		this.#from = undefined;
	}
}

export function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
	return a.length === b.length && a.every((item, i) => item === b[i]);
}
