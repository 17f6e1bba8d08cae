import { open } from "node:fs/promises";
import { call, direct, type Params, type Result } from "../host/ipc.ts";

export type ResizedImage = Result<"format.resize">;
type Limits = Omit<Params<"format.resize">[0], "data">;

/** Resolves to null if the image cannot be decoded, or cannot be made to fit. */
export function resizeImage(bytes: Uint8Array, _mimeType: string, limits?: Limits): Promise<ResizedImage | null> {
	return call("format.resize", { ...limits, data: Buffer.from(bytes).toString("base64") }).catch(() => null);
}

/** Tells a model how positions in a scaled image relate to those in the original. */
export function formatDimensionNote({ data: _, ...sizes }: ResizedImage): string | undefined {
	return direct("format.scaleNote", sizes) || undefined;
}

export async function detectSupportedImageMimeTypeFromFile(path: string): Promise<string | null> {
	const file = await open(path);
	try {
		const { buffer, bytesRead } = await file.read(Buffer.alloc(16), 0, 16, 0);
		return direct("format.imageType", buffer.toString("base64", 0, bytesRead)) || null;
	} finally {
		await file.close();
	}
}
