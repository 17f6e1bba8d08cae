import { ask, direct } from "../host/ipc.ts";
import { type Component, LineCache } from "./component.ts";
import { getCapabilities } from "./look.ts";
import { cells, type Style, truncateToWidth } from "./text.ts";

export interface ImageDimensions {
	widthPx: number;
	heightPx: number;
}

export interface ImageOptions {
	maxWidthCells?: number;
	maxHeightCells?: number;
	filename?: string;
}

export function getImageDimensions(base64: string): ImageDimensions | null {
	const [widthPx, heightPx] = direct("render.imageSize", base64);
	return widthPx > 0 ? { widthPx, heightPx } : null;
}

export function imageFallback(mimeType: string, size?: ImageDimensions | null, filename?: string): string {
	return `[${["Image:", filename, `[${mimeType}]`, size && `${size.widthPx}x${size.heightPx}`].filter(Boolean).join(" ")}]`;
}

export class Image implements Component {
	readonly #data: string;
	readonly #mimeType: string;
	readonly #theme: { fallbackColor: Style };
	readonly #options: ImageOptions;
	readonly #cache = new LineCache();

	constructor(base64: string, mimeType: string, theme: { fallbackColor: Style }, options: ImageOptions = {}) {
		this.#data = base64;
		this.#mimeType = mimeType;
		this.#theme = theme;
		this.#options = options;
	}

	invalidate(): void {
		this.#cache.clear();
	}

	/** Go numbers the images that it sends, and tells no one. */
	getImageId(): undefined {}

	render(width: number): readonly string[] {
		const { maxWidthCells = 0, maxHeightCells = 0, filename } = this.#options;
		return this.#cache.get([width], () => {
			if (getCapabilities().images) {
				const size = { width: cells(width), maxWidth: cells(maxWidthCells), maxHeight: cells(maxHeightCells) };
				return ask("screen.image", { data: this.#data, mime: this.#mimeType, ...size });
			}
			return [
				truncateToWidth(
					this.#theme.fallbackColor(imageFallback(this.#mimeType, getImageDimensions(this.#data), filename)),
					width,
				),
			];
		});
	}
}
