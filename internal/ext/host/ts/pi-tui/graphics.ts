// The sequences of Kitty's and iTerm2's image protocols, for components that place images themselves.

import type { ImageDimensions } from "./image.ts";
import { getCapabilities } from "./look.ts";

/** The most base64 that one of Kitty's commands may carry. */
const KITTY_CHUNK = 4096;

interface KittyOptions {
	columns?: number;
	rows?: number;
	imageId?: number;
	moveCursor?: boolean;
}

interface ITerm2Options {
	width?: number | string;
	height?: number | string;
	name?: string;
	preserveAspectRatio?: boolean;
	inline?: boolean;
}

/** The usual size of a cell. Only the ratio matters to the functions here. */
export function getCellDimensions(): ImageDimensions {
	return { widthPx: 9, heightPx: 18 };
}

export function allocateImageId(): number {
	return 1 + Math.floor(Math.random() * 0x7fffffff);
}

function keyValues(pairs: Record<string, string | number | undefined>, separator: string): string {
	return Object.entries(pairs)
		.flatMap(([key, value]) => (value === undefined ? [] : [`${key}=${value}`]))
		.join(separator);
}

/** Shows a PNG. */
export function encodeKitty(base64: string, { columns, rows, imageId, moveCursor = true }: KittyOptions = {}): string {
	const head = keyValues({ a: "T", f: 100, q: 2, C: moveCursor ? undefined : 1, c: columns, r: rows, i: imageId }, ",");
	if (base64.length <= KITTY_CHUNK) return `\x1b_G${head};${base64}\x1b\\`;
	let commands = "";
	for (let start = 0; start < base64.length; start += KITTY_CHUNK) {
		const more = Number(start + KITTY_CHUNK < base64.length);
		commands += `\x1b_G${start === 0 ? `${head},` : ""}m=${more};${base64.slice(start, start + KITTY_CHUNK)}\x1b\\`;
	}
	return commands;
}

export const deleteKittyImage = (imageId: number): string => `\x1b_Ga=d,d=I,i=${imageId},q=2\x1b\\`;
export const deleteAllKittyImages = (): string => "\x1b_Ga=d,d=A,q=2\x1b\\";

export function encodeITerm2(base64: string, options: ITerm2Options = {}): string {
	const { width, height, name, preserveAspectRatio = true, inline = true } = options;
	const file = {
		...{ inline: Number(inline), size: Buffer.byteLength(base64, "base64"), width, height },
		name: name && Buffer.from(name).toString("base64"),
		preserveAspectRatio: preserveAspectRatio ? undefined : 0,
	};
	return `\x1b]1337;File=${keyValues(file, ";")}:${base64}\x07`;
}

export function calculateImageRows(image: ImageDimensions, columns: number, cell = getCellDimensions()): number {
	return Math.max(Math.ceil((columns * cell.widthPx * image.heightPx) / (image.widthPx * cell.heightPx)), 1);
}

/** Returns null if the terminal shows no images. */
export function renderImage(
	base64: string,
	image: ImageDimensions,
	options: Pick<KittyOptions, "imageId" | "moveCursor"> & { maxWidthCells?: number; maxHeightCells?: number } = {},
) {
	const { images } = getCapabilities();
	if (!images) return null;
	const { maxWidthCells = 80, maxHeightCells = Number.POSITIVE_INFINITY, imageId } = options;
	const scale = Math.min(maxHeightCells / calculateImageRows(image, maxWidthCells), 1);
	const columns = Math.max(Math.floor(maxWidthCells * scale), 1);
	const rows = Math.min(calculateImageRows(image, columns), maxHeightCells);
	if (images === "kitty")
		return { sequence: encodeKitty(base64, { ...options, columns, rows }), columns, rows, imageId };
	return { sequence: encodeITerm2(base64, { width: columns, height: "auto" }), columns, rows };
}
